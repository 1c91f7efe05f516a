"""The files of translation tools: XLIFF, gettext catalogues and strings by key."""
