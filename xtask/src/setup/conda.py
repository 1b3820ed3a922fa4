"""Installs packages from conda-forge: conda.py FOLDER PLATFORM SPEC...

PLATFORM is conda's name for one, or `host`.
"""

import asyncio
import os
import sys

from rattler import Platform, VirtualPackage, install, solve


async def create(folder: str, platform_name: str, *specs: str) -> None:
    platform = Platform.current() if platform_name == "host" else Platform(platform_name)
    system = VirtualPackage.detect()
    records = await solve(
        ["conda-forge"], specs, platforms=[platform, Platform("noarch")], virtual_packages=system
    )
    await install(records, folder, platform=platform, show_progress=False)


asyncio.run(create(*sys.argv[1:]))
# rattler's threads may still call into Python, which crashes it while it is shutting down.
os._exit(0)
