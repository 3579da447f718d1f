return { twice = function(x) assert(x ~= 13, "unlucky") return 2 * x end }
