"""Text to a JSON value and back, for every format that is made of JSON."""

import json
from typing import Any


def parse_json(text: str) -> Any:
    """Raises ValueError, with the cause, for anything that could not be written again."""
    try:
        data = json.loads(text)
        if "\\ud" in text or "\\uD" in text:
            json.dumps(data, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        if "\n" in text:
            where = f"line {error.lineno}, column {error.colno}"
            raise ValueError(f"not valid JSON ({error.msg}, {where})") from None
        raise ValueError(
            f"not valid JSON ({error.msg}, column {error.colno}); JSONL has one object a line"
        ) from None
    except RecursionError:
        raise ValueError("the JSON is nested too deeply") from None
    except UnicodeEncodeError:
        raise ValueError("a \\u escape is half of a surrogate pair") from None
    return data


def json_line(data: Any) -> str:
    line = json.dumps(data, ensure_ascii=False)
    for character in "\x85\u2028\u2029":  # other programs end a line at these
        line = line.replace(character, f"\\u{ord(character):04x}")
    return line + "\n"
