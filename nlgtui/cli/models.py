"""`nlgtui models`"""

from nlgtui.core.folders import read_manifest, shipped


def models() -> None:
    """List the shipped models, parted by tabs: name, system, size, card, data, licence and figures."""
    for folder in sorted(path for path in shipped("assets").iterdir() if path.is_dir()):
        manifest, size = read_manifest(folder), sum(file.stat().st_size for file in folder.iterdir())
        about = (manifest[field] for field in ("data", "licence", "figures"))
        print(manifest["name"], manifest["system"], f"{size / 2**20:.1f} MiB", folder / "README.md", *about, sep="\t")
