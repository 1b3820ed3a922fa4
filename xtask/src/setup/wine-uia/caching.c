/* Subtree caching: appended to uia_com_client.c. The subtree crosses level by level, so this gives
 * a client Windows's results, and not its speed. */

/* A provider's tree may loop. */
#define CACHED_DEPTH_LIMIT 32

static HRESULT WINAPI put_scope(IUIAutomationCacheRequest *request, enum TreeScope scope)
{
    BOOL subtree = impl_from_IUIAutomationCacheRequest(request)->subtree = scope == TreeScope_Subtree;
    return subtree ? S_OK : uia_cache_request_put_TreeScope(request, scope);
}

static HRESULT cache_children(IUIAutomationElement *parent, IUIAutomationCacheRequest *request, int depth);

static HRESULT cache_each(IUIAutomationElementArray *array, IUIAutomationCacheRequest *request, int depth)
{
    struct uia_element_array *all = array ? impl_from_IUIAutomationElementArray(array) : NULL;
    HRESULT hr = S_OK;

    for (int i = 0; all && SUCCEEDED(hr) && i < all->elements_count; i++)
        hr = cache_children(all->elements[i], request, depth);
    return hr;
}

static HRESULT cache_children(IUIAutomationElement *parent, IUIAutomationCacheRequest *request, int depth)
{
    struct uia_cache_request *wanted = impl_from_IUIAutomationCacheRequest(request);
    IUIAutomationElementArray **children;
    HRESULT hr;

    if (!parent || !wanted->subtree) return S_OK;
    if (depth > CACHED_DEPTH_LIMIT) return E_FAIL;
    children = &impl_from_IUIAutomationElement9((void *)parent)->children;
    hr = uia_element_FindAllBuildCache((void *)parent, TreeScope_Children, wanted->view_condition, request, children);
    return FAILED(hr) ? hr : cache_each(*children, request, depth + 1);
}

static HRESULT WINAPI updated_cache(IUIAutomationElement9 *element, IUIAutomationCacheRequest *request, IUIAutomationElement **out)
{
    HRESULT hr = uia_element_BuildUpdatedCache(element, request, out);
    return FAILED(hr) ? hr : cache_children(*out, request, 0);
}

static HRESULT WINAPI find_all(IUIAutomationElement9 *element, enum TreeScope scope, IUIAutomationCondition *condition,
                               IUIAutomationCacheRequest *request, IUIAutomationElementArray **out)
{
    HRESULT hr = uia_element_FindAllBuildCache(element, scope, condition, request, out);
    return FAILED(hr) ? hr : cache_each(*out, request, 0);
}

static HRESULT WINAPI cached_children(IUIAutomationElement9 *element, IUIAutomationElementArray **out)
{
    if ((*out = impl_from_IUIAutomationElement9(element)->children)) IUIAutomationElementArray_AddRef(*out);
    return S_OK;
}

void extend_caching(void)
{
    uia_cache_request_vtbl.put_TreeScope = put_scope;
    uia_element_vtbl.BuildUpdatedCache = updated_cache;
    uia_element_vtbl.FindAllBuildCache = find_all;
    uia_element_vtbl.GetCachedChildren = cached_children;
}
