#!/bin/bash
# Builds Wine 10's uiautomationcore.dll with control patterns and subtree caching added.
# It comes from Wine's LGPL source, serves tests only, and is never shipped.
# Usage: build.sh WINE_SOURCE DEV_ROOT OUT
#   WINE_SOURCE  Debian 13's source of wine, unpacked
#   DEV_ROOT     its libwine-dev package, unpacked with dpkg -x
# Needs gcc-mingw-w64-x86-64 and mingw-w64-tools.
set -eu
here=$(realpath "$(dirname "$0")") source=$(realpath "$1") dev=$(realpath "$2")
mkdir -p "$3"; cd "$3"
cp "$source"/dlls/uiautomationcore/uia_*.{c,h,idl} .
include=$dev/usr/include/wine/wine

sed -i -E 's/^(static )?const (\w+Vtbl |struct uia_prop_info default_uia_properties)/\1\2/' uia_*.c
sed -i '/HRESULT create_node_from_prov/a HRESULT call([in]VARIANT target, [in]long slot, [in]long returns, [in]VARIANT a, [in]VARIANT b, [in]VARIANT c, [out, retval]VARIANT *result);' uia_classes.idl
sed -i 's/IWineUiaNode_get_provider(/kept_provider(/; s/^HRESULT WINAPI UiaGetUpdatedCache/static HRESULT unbatched_cache/' uia_client.c
# Without a sibling, Wine hands back the node that it has just released.
sed -i '/^static HRESULT get_sibling_from_node_provider/,/^}/ s/^    VARIANT v;/& VariantInit(out_node);/' uia_client.c
sed -i '/^struct uia_element {/,/^}/ s/IUnknown \*marshal;/& IUIAutomationElementArray *children;/
  /^struct uia_cache_request {/,/^}/ s/int \*prop_ids;/& BOOL subtree;/
  s/IUnknown_Release(element->marshal);/& if (element->children) IUIAutomationElementArray_Release(element->children);/' uia_com_client.c
sed -i '/huia_module = hinst;/a extend_providers(); extend_client(); extend_caching(); extend_windows();' uia_main.c
echo "#include \"$here/patterns.h\"" >> uia_private.h
echo "#include \"$here/provider.c\"" >> uia_client.c
echo "#include \"$here/client.c\"" >> uia_com_client.c
echo "#include \"$here/caching.c\"" >> uia_com_client.c
echo "#include \"$here/windows.c\"" >> uia_provider.c

widl() { x86_64-w64-mingw32-widl --nostdinc -I"$include/windows" -L"$PWD" -D__WINESRC__ "$@"; }
widl -t -o stdole2.tlb "$source/dlls/stdole2.tlb/stdole2.idl"
widl -h -o uia_classes.h uia_classes.idl
mkdir -p wine; widl -h -o wine/iaccessible2.h "$source/include/wine/iaccessible2.idl"
widl -t -o 1.tlb uia_classes.idl
widl -t -o 2.tlb uia_classes_client.idl
widl -t -o 3.tlb uia_classes_core.idl
for n in 1 2 3; do echo "$n TYPELIB \"$n.tlb\""; done | x86_64-w64-mingw32-windres -O coff -o typelib.o
{ echo EXPORTS; sed -nE 's/^@ stdcall (-private )?(Uia\w+|DllGetClassObject|DllCanUnloadNow).*/\2/p' \
    "$source/dlls/uiautomationcore/uiautomationcore.spec"; } > exports.def

x86_64-w64-mingw32-gcc -O1 -shared -nostdlib -o uiautomationcore.dll uia_*.c typelib.o exports.def \
  -D__WINESRC__ -D_UCRT -D__WINE_PE_BUILD -fno-strict-aliasing -I"$include/windows" -I"$include/msvcrt" -I"$source/include" \
  -L"$dev/usr/lib/x86_64-linux-gnu/wine/x86_64-windows" -Wl,--entry,DllMainCRTStartup \
  -luuid -lole32 -loleaut32 -luser32 -loleacc -lwinecrt0 -lucrtbase -lkernel32 -lntdll -lgcc
