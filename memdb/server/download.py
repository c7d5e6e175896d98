"""A script: install PostgreSQL and pgvector from conda-forge. Progress goes to stderr, a failure's cause to stdout."""

import asyncio
import os
import shutil
import sys
from pathlib import Path


async def install(major: str, prefix: Path) -> None:
    import rattler

    print(f"memdb: fetching PostgreSQL {major} and pgvector into {prefix} (once)", file=sys.stderr, flush=True)
    downloads = prefix.with_name("downloads")
    shutil.rmtree(prefix, ignore_errors=True)
    packages = await rattler.solve(
        ["conda-forge"],
        [f"postgresql {major}.*", "pgvector >=0.8"],
        gateway=rattler.Gateway(cache_dir=downloads),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    megabytes = sum(package.size or 0 for package in packages) / 1e6
    print(f"memdb: {len(packages)} packages, {megabytes:.0f} MB", file=sys.stderr, flush=True)
    await rattler.install(packages, prefix, cache_dir=downloads, show_progress=sys.stderr.isatty())
    shutil.rmtree(downloads, ignore_errors=True)


if __name__ == "__main__":
    try:
        asyncio.run(install(sys.argv[1], Path(sys.argv[2])))
    except Exception as error:
        print(error, flush=True)
        os._exit(1)
    # rattler's worker threads can crash an interpreter that is shutting down.
    os._exit(0)
