/* The app's side: appended to uia_client.c. */

static const struct { PROPERTYID id; PATTERNID pattern; int slot; enum returns returns; } pattern_properties[] = {
#define AVAILABLE(name) { UIA_Is##name##PatternAvailablePropertyId, UIA_##name##PatternId, 0, FLAG }
#define PROPERTY(name, property, slot, returns) { UIA_##name##property##PropertyId, UIA_##name##PatternId, slot, returns }
    AVAILABLE(Invoke), AVAILABLE(ItemContainer), AVAILABLE(GridItem), AVAILABLE(Text), AVAILABLE(ScrollItem),
    PROPERTY(Value, Value, 4, TEXT), PROPERTY(Toggle, ToggleState, 4, NUMBER), PROPERTY(Grid, RowCount, 4, NUMBER),
    PROPERTY(GridItem, Row, 3, NUMBER), PROPERTY(GridItem, Column, 4, NUMBER), PROPERTY(Selection, CanSelectMultiple, 4, FLAG),
    PROPERTY(LegacyIAccessible, Description, 10, TEXT),
    PROPERTY(RangeValue, Value, 4, REAL), PROPERTY(RangeValue, IsReadOnly, 5, FLAG),
    PROPERTY(RangeValue, Maximum, 6, REAL), PROPERTY(RangeValue, Minimum, 7, REAL),
    PROPERTY(ExpandCollapse, ExpandCollapseState, 5, NUMBER), PROPERTY(SelectionItem, IsSelected, 6, FLAG),
    PROPERTY(Scroll, HorizontalScrollPercent, 5, REAL), PROPERTY(Scroll, VerticalScrollPercent, 6, REAL),
};

static IUnknown *find_target(IRawElementProviderSimple *element, LONGLONG target)
{
    IUnknown *pattern = NULL, *found = NULL;

    if (target > 0xffff)
        IUnknown_AddRef(found = (IUnknown *)target);
    else if (target <= FRAGMENT_ROOT)
        IRawElementProviderSimple_QueryInterface(element,
            target == FRAGMENT ? &IID_IRawElementProviderFragment : &IID_IRawElementProviderFragmentRoot, (void **)&found);
    else if (SUCCEEDED(IRawElementProviderSimple_GetPatternProvider(element, target, &pattern)) && pattern)
    {
        IUnknown_QueryInterface(pattern, uia_pattern_info_from_id(target)->pattern_iid, (void **)&found);
        IUnknown_Release(pattern);
    }
    return found;
}

/* Consumes `object`, and gives the number that stands for it. */
static LONGLONG export_object(struct uia_provider *prov, IUnknown *object, BOOL is_element)
{
    void *typed = NULL;
    VARIANT v;

    if (!object) return 0;
    IUnknown_QueryInterface(object, is_element ? &IID_IRawElementProviderSimple : &IID_ITextRangeProvider, &typed);
    IUnknown_Release(object);
    if (!is_element || !typed) return (LONGLONG)typed;
    get_variant_for_elprov_node(typed, prov->return_nested_node, prov->refuse_hwnd_node_providers, &v);
    return V_VT(&v) == VT_I4 ? V_I4(&v) : V_VT(&v) == VT_I8 ? V_I8(&v) : 0;
}

static HRESULT read_properties(IWineUiaProvider *prov, SAFEARRAY *ids, VARIANT *result)
{
    V_VT(result) = VT_VARIANT | VT_ARRAY;
    V_ARRAY(result) = SafeArrayCreateVector(VT_VARIANT, 0, ids->rgsabound[0].cElements);
    for (int i = 0; i < ids->rgsabound[0].cElements; i++)
    {
        const struct uia_prop_info *info = uia_prop_info_from_id(((int *)ids->pvData)[i]);
        if (info) IWineUiaProvider_get_prop_val(prov, info, (VARIANT *)V_ARRAY(result)->pvData + i);
    }
    return S_OK;
}

/* Slot 0 only asks whether the target exists. */
static HRESULT WINAPI provider_call(IWineUiaProvider *iface, VARIANT target, LONG slot, LONG returns,
                                    VARIANT a, VARIANT b, VARIANT c, VARIANT *result)
{
    struct uia_provider *prov = impl_from_IWineUiaProvider(iface);
    union { double real; LONGLONG bits; int number; void *pointer; } args[4] = {0}, out = {0};
    IUnknown *object;
    VARIANT *given[] = { &a, &b, &c };
    HRESULT hr = S_OK;
    LONG i, first, count = 0;

    VariantInit(result);
    if (V_I8(&target) == PROPERTIES) return read_properties(iface, V_ARRAY(&a), result);
    if (!(object = find_target(prov->elprov, V_I8(&target)))) return E_NOINTERFACE;
    for (i = 0; i < 3 && V_VT(given[i]) != VT_EMPTY; i++) args[i].bits = V_I8(given[i]);
    args[i].pointer = &out;
    if (V_I8(&target) == UIA_ItemContainerPatternId) args[2].pointer = &c;
    /* A variadic call puts each double in both kinds of register, so it suits any signature. */
    if (slot)
        hr = (*(HRESULT (***)(IUnknown *, ...))object)[slot](object, args[0].real, args[1].real, args[2].real, args[3].real);
    IUnknown_Release(object);
    if (FAILED(hr)) return hr;

    switch (returns)
    {
    case NUMBER: variant_init_i4(result, out.number); break;
    case FLAG: variant_init_bool(result, !slot || out.number); break;
    case REAL: *result = real(out.real); break;
    case TEXT: V_VT(result) = VT_BSTR; V_BSTR(result) = out.pointer; break;
    case ELEMENT: case ONE_RANGE: *result = word(export_object(prov, out.pointer, returns == ELEMENT)); break;
    case ELEMENTS: case RANGES:
        if (out.pointer) get_safearray_bounds(out.pointer, &first, &count);
        V_VT(result) = VT_I8 | VT_ARRAY;
        V_ARRAY(result) = SafeArrayCreateVector(VT_I8, 0, count);
        for (i = 0; i < count; i++, first++)
        {
            SafeArrayGetElement(out.pointer, &first, &object);
            ((LONGLONG *)V_ARRAY(result)->pvData)[i] = export_object(prov, object, returns == ELEMENTS);
        }
        SafeArrayDestroy(out.pointer);
    }
    return S_OK;
}

/* Wine makes a proxy for each call, which is most of its cost. This keeps the latest ones. */
HRESULT kept_provider(IWineUiaNode *node, int index, IWineUiaProvider **out)
{
    static struct entry { IWineUiaNode *node; int index; IWineUiaProvider *prov; } kept[512];
    static SRWLOCK lock;
    static unsigned next;
    struct uia_node *local = unsafe_impl_from_IWineUiaNode(node);
    APTTYPEQUALIFIER qualifier;
    struct entry old;
    APTTYPE apartment;
    HRESULT hr;

    if ((local && local->disconnected) || FAILED(CoGetApartmentType(&apartment, &qualifier)) || apartment != APTTYPE_MTA)
        return node->lpVtbl->get_provider(node, index, out);
    *out = NULL;
    AcquireSRWLockShared(&lock);
    for (int i = 0; !*out && i < ARRAY_SIZE(kept); i++)
        if (kept[i].node == node && kept[i].index == index) IWineUiaProvider_AddRef(*out = kept[i].prov);
    ReleaseSRWLockShared(&lock);
    if (*out) return S_OK;

    if (FAILED(hr = node->lpVtbl->get_provider(node, index, out))) return hr;
    IWineUiaNode_AddRef(node);
    IWineUiaProvider_AddRef(*out);
    AcquireSRWLockExclusive(&lock);
    old = kept[next %= ARRAY_SIZE(kept)];
    kept[next++] = (struct entry){ node, index, *out };
    ReleaseSRWLockExclusive(&lock);
    if (old.node) IWineUiaProvider_Release(old.prov), IWineUiaNode_Release(old.node);
    return S_OK;
}

HRESULT node_call(IWineUiaNode *node, int index, LONGLONG target, int slot, enum returns returns,
                  VARIANT a, VARIANT b, VARIANT c, VARIANT *result)
{
    IWineUiaProvider *prov;
    HRESULT hr;

    VariantInit(result);
    if (FAILED(hr = kept_provider(node, index, &prov))) return hr;
    hr = IWineUiaProvider_call(prov, word(target), slot, returns, a, b, c, result);
    IWineUiaProvider_Release(prov);
    return hr;
}

static HRESULT WINAPI nested_call(IWineUiaProvider *iface, VARIANT target, LONG slot, LONG returns,
                                  VARIANT a, VARIANT b, VARIANT c, VARIANT *result)
{
    return node_call(impl_from_nested_node_IWineUiaProvider(iface)->nested_node, 0, V_I8(&target), slot, returns, a, b, c, result);
}

static HRESULT WINAPI provider_property(IWineUiaProvider *iface, const struct uia_prop_info *info, VARIANT *result)
{
    for (int i = 0; i < ARRAY_SIZE(pattern_properties); i++)
    {
        if (pattern_properties[i].id != info->prop_id) continue;
        provider_call(iface, word(pattern_properties[i].pattern), pattern_properties[i].slot, pattern_properties[i].returns,
                      none, none, none, result);
        return S_OK;
    }
    return uia_provider_get_prop_val(iface, info, result);
}

/* The properties of one cache request, which cross from the app in one call. */
struct batch { IWineUiaProvider *prov; int *ids, count; VARIANT *values; };
static DWORD batch_slot;

static HRESULT WINAPI nested_property(IWineUiaProvider *iface, const struct uia_prop_info *info, VARIANT *result)
{
    struct batch *batch = TlsGetValue(batch_slot);

    VariantInit(result);
    for (int i = 0; batch && batch->prov == iface && i < batch->count; i++)
        if (batch->ids[i] == info->prop_id) return VariantCopy(result, &batch->values[i]);
    return uia_nested_node_provider_get_prop_val(iface, info, result);
}

HRESULT WINAPI UiaGetUpdatedCache(HUIANODE handle, struct UiaCacheRequest *request, enum NormalizeState state,
                                  struct UiaCondition *condition, SAFEARRAY **out, BSTR *structure)
{
    struct uia_node *node = unsafe_impl_from_IWineUiaNode((IWineUiaNode *)handle);
    VARIANT ids = {0}, values = {0};
    struct batch batch;
    HRESULT hr;

    if (node && request && node->prov[PROV_TYPE_MAIN] && is_nested_node_provider(node->prov[PROV_TYPE_MAIN]))
    {
        V_VT(&ids) = VT_I4 | VT_ARRAY;
        V_ARRAY(&ids) = SafeArrayCreateVector(VT_I4, 0, request->cProperties);
        batch = (struct batch){ node->prov[PROV_TYPE_MAIN], V_ARRAY(&ids)->pvData };
        for (int i = 0; i < request->cProperties; i++)
        {
            const struct uia_prop_info *info = uia_prop_info_from_id(request->pProperties[i]);
            if (info && (info->type & ~UIAutomationType_Array) != UIAutomationType_Element) batch.ids[batch.count++] = info->prop_id;
        }
        if (SUCCEEDED(node_call((IWineUiaNode *)handle, 0, PROPERTIES, 0, NOTHING, ids, none, none, &values)))
        {
            batch.values = V_ARRAY(&values)->pvData;
            TlsSetValue(batch_slot, &batch);
        }
    }
    hr = unbatched_cache(handle, request, state, condition, out, structure);
    TlsSetValue(batch_slot, NULL);
    VariantClear(&ids);
    VariantClear(&values);
    return hr;
}

void extend_providers(void)
{
    static const int types[] = { [NUMBER] = UIAutomationType_Int, [FLAG] = UIAutomationType_Bool,
                                 [REAL] = UIAutomationType_Double, [TEXT] = UIAutomationType_String };

    for (int i = 0; i < ARRAY_SIZE(pattern_properties); i++)
        ((struct uia_prop_info *)uia_prop_info_from_id(pattern_properties[i].id))->type = types[pattern_properties[i].returns];
    uia_provider_vtbl.get_prop_val = provider_property;
    uia_provider_vtbl.call = provider_call;
    uia_nested_node_provider_vtbl.call = nested_call;
    uia_nested_node_provider_vtbl.get_prop_val = nested_property;
    batch_slot = TlsAlloc();
}
