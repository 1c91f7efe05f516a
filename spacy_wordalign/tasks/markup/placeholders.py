"""The variables of format strings and templates: `{name}`, `%1$s`, `{{x}}` and their like."""

from collections.abc import Iterator

import regex

_PLACEHOLDER = regex.compile(
    r"""
      (?:%%|\b[a-z]{2,9}://[^\s{}<>]*%[0-9A-F]{2})(*SKIP)(*FAIL)    # a percent sign, a URL
    | \{\{\{?[^{}\n]{1,80}\}\}\}?                                   # Mustache, Jinja, i18next
    | \{%[^{}\n]{1,80}%\}
    | [$%#]?\{(?:\$?[\w.\[\]-]+(?:![rsa])?)?(?:[:,][^{}\n]{1,40})?\}  # Python, .NET, ICU, Ruby
    | (?<!\d\s?)%(?:[A-Z_]{3,}%|(?![sdif]|l+[dufx]|zu)[a-z][a-z_]{3,})  # Windows, Drupal
    | (?:(?<!\d)|(?<=%\d))%(?P<key>[1-9]\d?\$|\(\w+\))?             # printf, but not "50%ige"
      (?P<conversion>[-+#0]{0,2}(?:\d{1,3}|\*)?(?:\.(?:\d{1,2}|\*))?(?:hh?|ll?|z)?[sdifuxXegcpr@])
    | (?:(?<!\d)|(?<=%\d))%L?(?P<qt>[1-9n])(?!\d|[.,]\d)            # Qt
    | \$[A-Za-z_]\w*\$                                              # browser extensions
    """,
    regex.VERBOSE,
)


def find_placeholders(text: str) -> Iterator[regex.Match[str]]:
    return _PLACEHOLDER.finditer(text)
