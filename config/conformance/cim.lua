return { double = function(p) return 2 * p.n end }
