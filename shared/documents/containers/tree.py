"""The folder tree of a zip or tar file, built from its members' paths."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from pulsemap.shared.documents.inputs.folders import File, Folder, FolderListing, is_clutter
from pulsemap.shared.documents.streams import limits
from pulsemap.shared.runtime.errors import Failure

_TOO_DEEP = f"the files more than {limits.MAX_FOLDER_DEPTH} folders deep were not read: unpack it first"


@dataclass
class PackedFolder(Folder):
    name: str
    files: dict[str, File] = field(default_factory=dict)
    folders: dict[str, "PackedFolder"] = field(default_factory=dict)
    failures: list[Failure] = field(default_factory=list)

    def add(self, member: File) -> None:
        """Add a member, and expand its name from the path in the archive to the full path. Skip clutter."""
        # Old Windows programs separate the parts with backslashes.
        parts = [part for part in member.name.replace("\\", "/").split("/") if part not in ("", ".", "..")]
        if not parts or any(map(is_clutter, parts)):
            return
        if len(parts) > limits.MAX_FOLDER_DEPTH:
            self.failures[:] = [Failure(self.name, _TOO_DEEP)]
            return
        folder, base_name = self, parts.pop()
        for part in parts:
            if part not in folder.folders:
                folder.folders[part] = PackedFolder(f"{folder.name}/{part}")
                if part in folder.files:
                    folder.files[f"{part}~{len(folder.files)}"] = folder.files.pop(part)
            folder = folder.folders[part]
        if base_name in folder.files or base_name in folder.folders:  # an archive may use a name twice
            base_name = f"{len(folder.files)}~{base_name}"
        member.name = f"{folder.name}/{base_name}"
        folder.files[base_name] = member

    def is_empty(self) -> bool:
        return not (self.files or self.folders or self.failures)

    def all_files(self) -> Iterator[File]:
        yield from self.files.values()
        for folder in self.folders.values():
            yield from folder.all_files()

    def list(self) -> FolderListing:
        return FolderListing(sorted(self.files), sorted(self.folders), self.failures)

    def file(self, name: str) -> File:
        return self.files[name]

    def folder(self, name: str) -> Folder:
        return self.folders[name]
