"""Choosing how a graph file is read, with a preview."""

from harness import write_files


def test_an_ambiguous_file_is_previewed_and_chosen(deployment, browse, tmp_path):
    deployment.run("lab", "push", "max-cut")
    table = "Supplier;Customer\nmill;<b>bakery\n<b>bakery;shop\n"
    write_files(tmp_path, {"trade.csv": table, "roads.csv": "from,to,weight\na,b,5\n"})
    page = browse(deployment, "/labs/max-cut/manage/start")
    page.expect_error("status of 400")
    page.named("input", "g in graph").send_keys(f"{tmp_path}/trade.csv\n{tmp_path}/roads.csv")
    page.see("How to read trade.csv", "may start a heading, or an edge", "mill;<b>bakery")
    page.see("2 nodes, 1 edge, a heading, columns 1,2 of 3, with weights")
    assert not page.find(".file-reading .primary").is_enabled()

    for choice, nodes in (("an edge (no-heading)", 5), ("a heading (heading)", 3)):
        page.named("input", f"the first row is {choice}").click()
        page.see(f"edge list, {nodes} nodes")
        page.wait(lambda: len(page.all(".file-reading svg circle")) == nodes, "it is drawn")
    page.audit("reading")
    page.click("Read it so")
    page.named("button", "Remove trade.csv")

    page.named("button", "Preview roads.csv").click()
    page.fill("Another format, or columns", "unweighted")
    page.find(".file-reading .row button").click()
    page.see("weights not read")
    page.click("Read it so")
    page.wait(lambda: not page.all(".file-reading"), "the choice is made")
    assert "with weights" not in page.find("main").text
