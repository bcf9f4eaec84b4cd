"""XML from the network, read with no DTD, no entity expansion and no further requests."""

from lxml import etree

Element = etree._Element


def parse_xml(body: bytes) -> Element | None:
    # A parser of its own each time, because one that is shared serialises the threads.
    parser = etree.XMLParser(
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        collect_ids=False,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        return etree.fromstring(body, parser)
    except etree.XMLSyntaxError:
        return None
