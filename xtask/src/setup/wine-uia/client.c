/* The client's side: appended to uia_com_client.c. WINEDEBUG=+patterns lists each call. */
WINE_DECLARE_DEBUG_CHANNEL(patterns);

/* Arguments: i an integer, s a string, v a variant, r a text range, 0 a null element. */
static const struct method { int target, slot, provider_slot; const char *arguments; enum returns returns; } methods[] = {
#define M(name, slot, arguments, returns) { UIA_##name##PatternId, slot, slot, arguments, returns }
    M(Invoke, 3, "", NOTHING), M(ScrollItem, 3, "", NOTHING), M(VirtualizedItem, 3, "", NOTHING),
    M(Toggle, 3, "", NOTHING), M(Toggle, 4, "", NUMBER),
    M(SelectionItem, 3, "", NOTHING), M(SelectionItem, 4, "", NOTHING), M(SelectionItem, 5, "", NOTHING),
    M(ExpandCollapse, 3, "", NOTHING), M(ExpandCollapse, 4, "", NOTHING), M(ExpandCollapse, 5, "", NUMBER),
    M(Selection, 3, "", ELEMENTS), M(Scroll, 3, "ii", NOTHING), { UIA_ScrollPatternId, 10, 10, "", NUMBER },
    M(Value, 3, "s", NOTHING), M(Value, 4, "", TEXT),
    M(Grid, 3, "ii", ELEMENT), M(Grid, 4, "", NUMBER), M(Grid, 5, "", NUMBER),
    M(Table, 3, "", ELEMENTS), M(Table, 4, "", ELEMENTS), M(ItemContainer, 3, "0iv", ELEMENT),
    M(LegacyIAccessible, 3, "i", NOTHING), M(LegacyIAccessible, 4, "", NOTHING), M(LegacyIAccessible, 5, "s", NOTHING),
    { UIA_TextPatternId, 5, 3, "", RANGES }, { UIA_TextPatternId, 6, 4, "", RANGES }, M(Text, 7, "", ONE_RANGE),
    { RANGE, 3, 3, "", ONE_RANGE }, { RANGE, 12, 12, "i", TEXT }, { RANGE, 14, 14, "iii", NUMBER },
    { RANGE, 15, 15, "iri", NOTHING }, { RANGE, 16, 16, "", NOTHING },
};

/* A pattern, a text range, an array of ranges or a walker. It answers to any interface id. */
struct proxy { void **vtbl; LONG ref; IWineUiaNode *node; int index; LONGLONG target; SAFEARRAY *ranges; };
static void *pattern_vtbl[32], *range_value_vtbl[32], *scroll_vtbl[32], *ranges_vtbl[32], *walker_vtbl[32];

static ULONG WINAPI proxy_add_ref(struct proxy *self) { return InterlockedIncrement(&self->ref); }
static HRESULT WINAPI not_implemented(void) { return E_NOTIMPL; }

static HRESULT WINAPI proxy_query(struct proxy *self, REFIID iid, void **out)
{
    proxy_add_ref(*out = self);
    return S_OK;
}

static ULONG WINAPI proxy_release(struct proxy *self)
{
    ULONG ref = InterlockedDecrement(&self->ref);
    if (ref) return ref;
    if (self->node) IWineUiaNode_Release(self->node);
    SafeArrayDestroy(self->ranges);
    free(self);
    return 0;
}

static struct proxy *new_proxy(void **vtbl, IWineUiaNode *node, int index, LONGLONG target)
{
    struct proxy *self = malloc(sizeof(*self));
    *self = (struct proxy){ vtbl, 1, node, index, target };
    if (node) IWineUiaNode_AddRef(node);
    return self;
}

static HRESULT import_element(LONGLONG number, IUIAutomationElement **out)
{
    HUIANODE node = (HUIANODE)number;
    HRESULT hr;

    *out = NULL;
    if (!number) return S_OK;
    if (number <= 0xffff && FAILED(hr = uia_node_from_lresult(number, &node, 0))) return hr;
    return create_uia_element(out, TRUE, node);
}

static HRESULT forward(struct proxy *self, int slot, LONGLONG *args)
{
    const struct method *method = methods;
    VARIANT given[3] = {0}, result;
    void *out;
    HRESULT hr;
    int i;

    while (method->slot != slot || method->target != (self->target > 0xffff ? RANGE : self->target))
        if (++method == methods + ARRAY_SIZE(methods)) return E_NOTIMPL;
    for (i = 0; method->arguments[i]; i++)
        switch (method->arguments[i])
        {
        case 'i': given[i] = word((int)args[i]); break;
        case 'r': given[i] = word(((struct proxy *)args[i])->target); break;
        case 's': V_VT(&given[i]) = VT_BSTR; V_BSTR(&given[i]) = SysAllocString(args[i] ? (WCHAR *)args[i] : L""); break;
        case 'v': VariantCopy(&given[i], (VARIANT *)args[i]); break;
        case '0': if (args[i]) return E_NOTIMPL; given[i] = word(0);
        }
    out = (void *)args[i];
    hr = node_call(self->node, self->index, self->target, method->provider_slot, method->returns, given[0], given[1], given[2], &result);
    TRACE_(patterns)("target %I64d, slot %d: %#lx\n", self->target, slot, hr);
    while (i--) VariantClear(&given[i]);
    if (FAILED(hr)) return hr;

    switch (method->returns)
    {
    case NUMBER: *(int *)out = V_I4(&result); break;
    case TEXT: *(BSTR *)out = V_BSTR(&result); break;
    case ELEMENT: return import_element(V_I8(&result), out);
    case ONE_RANGE: *(void **)out = V_I8(&result) ? new_proxy(pattern_vtbl, self->node, self->index, V_I8(&result)) : NULL; break;
    case RANGES: (*(struct proxy **)out = new_proxy(ranges_vtbl, self->node, self->index, 0))->ranges = V_ARRAY(&result); break;
    case ELEMENTS:
        hr = create_uia_element_array_iface(out, V_ARRAY(&result)->rgsabound[0].cElements);
        for (i = 0; SUCCEEDED(hr) && i < V_ARRAY(&result)->rgsabound[0].cElements; i++)
            hr = import_element(((LONGLONG *)V_ARRAY(&result)->pvData)[i],
                                &impl_from_IUIAutomationElementArray(*(void **)out)->elements[i]);
        VariantClear(&result);
    default: break;
    }
    return hr;
}

#define SLOTS(X) X(3) X(4) X(5) X(6) X(7) X(10) X(12) X(14) X(15) X(16)
#define DEFINE(n) static HRESULT WINAPI slot##n(struct proxy *self, LONGLONG a, LONGLONG b, LONGLONG c, LONGLONG d) \
    { return forward(self, n, (LONGLONG[]){ a, b, c, d }); }
SLOTS(DEFINE)

static HRESULT WINAPI set_number(struct proxy *self, double value)
{
    VARIANT result;
    TRACE_(patterns)("target %I64d, slot 3\n", self->target);
    return node_call(self->node, self->index, self->target, 3, NOTHING, real(value), none, none, &result);
}

static HRESULT WINAPI set_scroll(struct proxy *self, double across, double down)
{
    VARIANT result;
    return node_call(self->node, self->index, self->target, 4, NOTHING, real(across), real(down), none, &result);
}

static HRESULT WINAPI range_count(struct proxy *self, int *out)
{
    *out = self->ranges->rgsabound[0].cElements;
    return S_OK;
}

static HRESULT WINAPI range_at(struct proxy *self, int at, void **out)
{
    *out = new_proxy(pattern_vtbl, self->node, self->index, ((LONGLONG *)self->ranges->pvData)[at]);
    return S_OK;
}

static struct uia_node *node_of(void *element)
{
    return impl_from_IWineUiaNode((IWineUiaNode *)impl_from_IUIAutomationElement9(element)->node);
}

static HRESULT WINAPI get_pattern(IUIAutomationElement9 *element, PATTERNID id, IUnknown **out)
{
    IWineUiaNode *node = &node_of(element)->IWineUiaNode_iface;
    VARIANT result;

    *out = NULL;
    if (!uia_pattern_info_from_id(id)) return E_INVALIDARG;
    for (int i = 0; !*out && i < node_of(element)->prov_count; i++)
    {
        HRESULT hr = node_call(node, i, id, 0, NOTHING, none, none, none, &result);
        void **vtbl = id == UIA_RangeValuePatternId ? range_value_vtbl : id == UIA_ScrollPatternId ? scroll_vtbl : pattern_vtbl;
        if (SUCCEEDED(hr)) *out = (IUnknown *)new_proxy(vtbl, node, i, id);
        else if (hr != E_NOINTERFACE) return hr;
    }
    return S_OK;
}

static HRESULT WINAPI set_focus(IUIAutomationElement9 *element)
{
    struct uia_node *node = node_of(element);
    VARIANT result;
    HRESULT hr;

    if (node->hwnd)
    {
        DWORD thread = GetWindowThreadProcessId(node->hwnd, NULL);
        AttachThreadInput(GetCurrentThreadId(), thread, TRUE);
        SetFocus(node->hwnd);
        AttachThreadInput(GetCurrentThreadId(), thread, FALSE);
    }
    hr = node_call(&node->IWineUiaNode_iface, 0, FRAGMENT, 7, NOTHING, none, none, none, &result);
    return node->hwnd ? S_OK : hr;
}

/* Consumes `bare`, which may be null. */
static HRESULT with_cache(IUIAutomationElement *bare, IUIAutomationCacheRequest *request, IUIAutomationElement **out)
{
    HRESULT hr;

    *out = NULL;
    if (!bare) return S_OK;
    hr = IUIAutomationElement_BuildUpdatedCache(bare, request, out);
    IUIAutomationElement_Release(bare);
    return hr;
}

static HRESULT WINAPI from_point(IUIAutomation6 *iface, POINT point, IUIAutomationCacheRequest *request, IUIAutomationElement **out)
{
    IUIAutomationElement *window, *inner = NULL;
    VARIANT result;
    HRESULT hr;

    *out = NULL;
    if (FAILED(hr = uia_iface_ElementFromHandle(iface, WindowFromPoint(point), &window))) return hr;
    if (SUCCEEDED(node_call(&node_of(window)->IWineUiaNode_iface, 0, FRAGMENT_ROOT, 3, ELEMENT, real(point.x), real(point.y), none, &result)))
        import_element(V_I8(&result), &inner);
    if (inner) IUIAutomationElement_Release(window);
    return with_cache(inner ? inner : window, request, out);
}

static HRESULT step(void *element, enum NavigateDirection direction, IUIAutomationElement **out)
{
    HUIANODE node;

    navigate_uia_node(node_of(element), direction, &node);
    return import_element((LONGLONG)node, out);
}

static HRESULT WINAPI bare_parent_of(struct proxy *self, void *element, IUIAutomationElement **out)
{
    return step(element, NavigateDirection_Parent, out);
}

static HRESULT WINAPI parent_of(struct proxy *self, void *element, IUIAutomationCacheRequest *request, IUIAutomationElement **out)
{
    step(element, NavigateDirection_Parent, out);
    return with_cache(*out, request, out);
}

static HRESULT WINAPI next_sibling_of(struct proxy *self, void *element, IUIAutomationCacheRequest *request, IUIAutomationElement **out)
{
    step(element, NavigateDirection_NextSibling, out);
    return with_cache(*out, request, out);
}

static HRESULT WINAPI raw_walker(IUIAutomation6 *iface, IUIAutomationTreeWalker **out)
{
    *out = (void *)new_proxy(walker_vtbl, NULL, 0, 0);
    return S_OK;
}

void extend_client(void)
{
    void **vtbls[] = { pattern_vtbl, range_value_vtbl, scroll_vtbl, ranges_vtbl, walker_vtbl };
    void *unknown[] = { proxy_query, proxy_add_ref, proxy_release };

    for (int i = 0; i < ARRAY_SIZE(vtbls); i++)
        for (int slot = 0; slot < 32; slot++) vtbls[i][slot] = slot < 3 ? unknown[slot] : not_implemented;
#define INSTALL(n) pattern_vtbl[n] = scroll_vtbl[n] = slot##n;
    SLOTS(INSTALL)
    range_value_vtbl[3] = set_number;
    ranges_vtbl[3] = range_count;
    ranges_vtbl[4] = range_at;
    scroll_vtbl[4] = set_scroll;
    walker_vtbl[3] = bare_parent_of;
    walker_vtbl[9] = parent_of;
    walker_vtbl[12] = next_sibling_of;
    uia_element_vtbl.GetCurrentPattern = get_pattern;
    uia_element_vtbl.SetFocus = set_focus;
    uia_iface_vtbl.ElementFromPointBuildCache = from_point;
    uia_iface_vtbl.get_RawViewWalker = raw_walker;
}
