"""The error that every layer raises for a failure the user can act on."""


class LeadlineError(Exception):
    """Its message names the cause and the next step, and is shown as it is."""


class NotFound(LeadlineError):
    """What was named does not exist, or is someone else's."""


class DiskError(LeadlineError):
    """The home could not be read or written."""
