class ContractError(Exception):
    """A schema folder cannot be read, or lacks the client or the hook that is named."""


class ListError(ValueError):
    """A list of modules is not JSON, not a list, or past a limit."""


class ModuleError(ValueError):
    """A module that is asked for was not read, or one that is to be written is not valid."""


class ModuleWarning(UserWarning):
    """A module cannot go down to the version that the contract writes."""
