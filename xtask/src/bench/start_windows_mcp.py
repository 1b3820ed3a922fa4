"""Start windows-mcp under Wine, as a benchmark baseline.

    python.exe start_windows_mcp.py PACKAGE_FOLDER serve

Only what Wine lacks is bridged; the input, capture and system paths run unchanged.
Its Snapshot does not work under Wine, so there is no tree baseline here.
"""

import ctypes
import os
import runpy
import site
import sys
from typing import Any

assert sys.platform == "win32"

site.addsitedir(sys.argv.pop(1))
os.environ.update(
    ANONYMIZED_TELEMETRY="false",
    POSTHOG_API_KEY="",
    FASTMCP_CHECK_FOR_UPDATES="off",
    FASTMCP_SHOW_SERVER_BANNER="false",
    # It refuses a screenshot while the flash of the last one shows.
    WINDOWS_MCP_DISABLE_FLASH="1",
)
# dxcam imports numpy, which needs C runtime functions that Wine lacks.
sys.modules["dxcam"] = sys.modules["numpy"] = None  # type: ignore[assignment]

import comtypes.automation
import comtypes.client
import comtypes.safearray
import comtypes.typeinfo

safearray_of = comtypes.safearray._midlSAFEARRAY
get_module = comtypes.client.GetModule


def safearray_of_interfaces(item: Any) -> Any:
    """Wine's type library names the interface where Windows names a pointer to it."""
    try:
        return safearray_of(item)
    except TypeError:
        return safearray_of(ctypes.POINTER(item))


def public_uia_module(library: object) -> Any:
    """Wine keeps the public type library in resource 2 and has no tree walker."""
    if not (isinstance(library, str) and library.lower() == "uiautomationcore.dll"):
        return get_module(library)
    module = get_module(comtypes.typeinfo.LoadTypeLibEx(r"C:\windows\system32\uiautomationcore.dll\2"))
    module.IUIAutomation.RawViewWalker = None
    return module


comtypes.safearray._midlSAFEARRAY = comtypes.automation._midlSAFEARRAY = safearray_of_interfaces
comtypes.client.GetModule = public_uia_module

from windows_mcp.desktop import control_hooks
from windows_mcp.vdm.core import VirtualDesktopManager

# Wine echoes a move of the pointer as a person's, which would end the lease at each click.
control_hooks.physical_mouse = control_hooks.raw_input = lambda *_: 0

VirtualDesktopManager._internal_manager = None
sys.argv[0] = "windows-mcp"
runpy.run_module("windows_mcp", run_name="__main__")
