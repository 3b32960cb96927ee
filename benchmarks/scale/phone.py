"""What a phone downloads for its first view of the catalog, and how far the page shifts."""

from collections.abc import Iterator

from playwright.sync_api import sync_playwright

from benchmarks.scale.results import Row
from benchmarks.scale.services import Services
from tests.processes import CHROMIUM

PHONE = {"viewport": {"width": 390, "height": 844}, "device_scale_factor": 3, "is_mobile": True}
SLOW_4G = {
    "offline": False,
    "latency": 150,
    "downloadThroughput": 200_000,
    "uploadThroughput": 90_000,
}
MEASURE = """() => {
    const files = ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type));
    const size = (some) => some.reduce((sum, file) => sum + file.encodedBodySize, 0) / 1000;
    const observer = new PerformanceObserver(() => {});
    observer.observe({type: "layout-shift", buffered: true});
    const shift = observer.takeRecords().reduce((sum, each) => sum + each.value, 0);
    return [size(files.filter((file) => file.name.endsWith(".js"))), size(files), shift];
}"""


def first_view(services: Services) -> Iterator[Row]:
    with (
        services.site("demo", "credentials", 1).serve("--demo") as server,
        sync_playwright() as playwright,
    ):
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page(**PHONE)
        page.context.new_cdp_session(page).send("Network.emulateNetworkConditions", SLOW_4G)
        page.goto(server.url, wait_until="networkidle")
        script, everything, shift = page.evaluate(MEASURE)
    yield Row(
        "A phone's first view of the demo: script", f"{script:.0f} KB", "", "≤ 60 KB", script <= 60
    )
    yield Row("… everything", f"{everything:.0f} KB", "", "≤ 500 KB", everything <= 500)
    yield Row("… layout shift", f"{shift:.3f}", "", "< 0.02", shift < 0.02)
