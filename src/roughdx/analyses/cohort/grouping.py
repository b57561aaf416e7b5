"""How rows were grouped into patients, in the words of `inspect`, the report and the methods."""

from roughdx.data.tables.account import Grouping

_ROWS_AS_PATIENTS = "so each row was taken to be another patient"


def grouping_in_words(grouping: Grouping, repeats: bool) -> str:
    """Describe the grouping without quoting any value or count from the table.

    `repeats` says whether any group has several rows.
    """
    if grouping.column is not None:
        copied = " Rows that are equal in every attribute were kept in one fold, whatever their id."
        return _by_column(grouping, repeats) + (copied if grouping.copies else "")
    if grouping.by == "image" and repeats:
        return "No patient id was given. Only copies of one image were kept in one fold."
    return {
        "nothing": f"No patient id was given or found, {_ROWS_AS_PATIENTS}.",
        "declared none": "The settings declare that each row is another patient.",
        "equal rows": "No patient id was given or found. Only rows that are equal in every "
        "attribute were kept in one fold.",
        "image": "No patient id was given, so each image was taken to be from another patient.",
        "file name": "Images with the same id in their file names were kept in one fold.",
    }[grouping.by]


def _by_column(grouping: Grouping, repeats: bool) -> str:
    """Describe a grouping by an id column."""
    part = f"the part that matches {grouping.pattern} of " if grouping.pattern else ""
    about_id = f"The id was {part}the column “{grouping.column}”"
    if grouping.by == "behaviour":
        about_id += ", which behaves like one"
    if not repeats:
        return f"{about_id}. No id repeats, {_ROWS_AS_PATIENTS}."
    text = f"{about_id}, and rows with the same id were kept in one fold."
    if grouping.filled_down:
        return f"{text} A row with a blank id was given the id above it."
    if grouping.blank:
        return f"{text} Each row with a blank id was taken to be another patient."
    return text
