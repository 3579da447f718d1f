"""The app as a whole: what it weighs, and what others' text and pages can do to it."""


def test_the_first_page_is_light(deployment, browse):
    deployment.run("lab", "push", "prime")
    page = browse(deployment, "/")
    page.see("prime", "admin")
    page.audit("labs")
    sizes = page.driver.execute_script(
        "return performance.getEntriesByType('resource')"
        ".filter((r) => r.name.endsWith('.js')).map((r) => r.encodedBodySize)"
    )
    print(f"the first page's script is {sum(sizes)} bytes")
    assert 5000 < sum(sizes) < 150_000
