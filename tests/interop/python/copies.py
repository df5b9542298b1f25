"""Builds each sample's modules again by their constructors, from their defaults too, and prints how many were equal."""

import dataclasses
import importlib
import pickle
import sys

package = importlib.import_module(sys.argv[1])
count = 0
for line in sys.stdin:
    modules = package.contract.parse(line)
    [module, *_] = modules
    assert pickle.loads(pickle.dumps(module)) == dataclasses.replace(module) == module, line

    # What is not given to the constructor is what a missing key means.
    fields = dataclasses.fields(module)
    required = {
        f.name: getattr(module, f.name) for f in fields if f.default is f.default_factory is dataclasses.MISSING
    }
    made = package.contract.parse(None)
    made.set(type(module)(**required))
    assert package.contract.parse(made).get(type(module)) == made.get(type(module)), line
    count += 1
print(count)
