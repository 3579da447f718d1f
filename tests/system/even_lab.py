"""A one-line lab with a right and a wrong avatar."""

EVEN = "claim Even(n in int[0, 99]) = (exists k in int[0, 99]) 2 * k = n\n"
RIGHT = """return {
  position = function(p) return p.params.n % 2 == 0 and "verifier" or "falsifier" end,
  value = function(p) return p.bindings.n // 2 end,
}"""
HOPEFUL = RIGHT.replace("p.params.n % 2 == 0", "true")


def ok(caller, *request):
    status, answer = caller.http(*request)
    assert status == 200, answer
    return answer
