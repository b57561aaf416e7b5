"""Read a table from Python as a run would: `clean(Data(path="cases.csv", label="dx"))`."""

from roughdx.data.tables.clean import clean
from roughdx.data.tables.spec import Data

__all__ = ["Data", "clean"]
