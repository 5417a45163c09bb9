"""XML with its errors located. Nothing outside the file is read, and libxml2 bounds entities and depth."""

import re

from lxml import etree

from nlgtui.core.errors import InputError
from nlgtui.readers.inputs import Input


def parse_xml(file: Input) -> etree._Element:
    parser = etree.XMLParser(resolve_entities="internal", no_network=True, remove_comments=True, encoding="utf-8")
    try:
        return etree.fromstring(
            re.sub(r"^\s*<\?xml[^>]*>", lambda m: "\n" * m[0].count("\n"), file.text).encode(), parser
        )
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", (?:line|see|use) .*", "", error.msg, flags=re.DOTALL)
        raise InputError(f"malformed XML: {cause}", line=error.lineno) from error
