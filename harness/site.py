"""Measures of the results page."""

from playwright.sync_api import Page

_ALL_DRAWN = "[role=tabpanel]:not([hidden]) [data-part=charts] svg"
_BYTES = """async () => {
    await document.fonts.ready;
    const files = ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type));
    return files.reduce((sum, file) => sum + file.transferSize, 0);
}"""


def first_sheet_bytes(page: Page, address: str) -> int:
    """All that a first visit fetches, fonts and charts included, from a server with no gzip."""
    page.goto(address)
    page.wait_for_selector(_ALL_DRAWN)
    return int(page.evaluate(_BYTES))
