"""Why a model gave no usable answer. Each message is a clause that is safe to show."""


class NoAnswer(Exception):
    """The caller goes on without the model."""


class NotSetUp(NoAnswer):
    pass


class Unavailable(NoAnswer):
    """It is down, slow or rate-limited, so a later try may work."""


class DeadlineMissed(Unavailable):
    """It missed a deadline that is shorter than the operator's."""


class BadReply(NoAnswer):
    """It answered, with nothing that passed the checks."""


class TooLong(BadReply):
    """Its answer was cut off, or the question did not fit. A smaller question may work."""
