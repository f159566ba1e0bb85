"""The version of the formats in which packs, tables, records and drafts are stored."""

from wondersmith.dsl.errors import Place, fault

FORMAT = 1


def require_known_format(version: object, place: Place) -> None:
    if type(version) is not int or version < 1:
        raise fault("format", f"'format' is a whole number, such as {FORMAT}.", place)
    if version > FORMAT:
        message = (
            f"This was written in format {version} by a newer Wondersmith, and this one reads up"
            f" to format {FORMAT}. Update Wondersmith to open it."
        )
        raise fault("format", message, place)
