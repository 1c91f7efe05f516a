"""The files of translation tools: XLIFF and gettext catalogues."""
