"""What happened: the journal of events, objects and measurements."""

from typing import Annotated

from edgemcp.common.times import FORMS
from edgemcp.tools import arg

Start = Annotated[str, arg(f"The period's start, at most 31 days before its end: {FORMS}.")]
End = Annotated[str, arg("Its end, written like start. A date alone is that day's first moment.")]
