/* Control patterns for Wine's UI Automation, for tests on x86-64 only. It leaks text ranges.
 * One added method, IWineUiaProvider::call, runs any slot of a provider's vtable in the app. */

/* What is called: one of these, a pattern id, or the address of a text range. */
enum { FRAGMENT = 1, FRAGMENT_ROOT = 2, RANGE = 3, PROPERTIES = 4 };

/* What a slot returns. Elements and ranges cross as 64-bit numbers. */
enum returns { NOTHING, NUMBER, FLAG, REAL, TEXT, ELEMENT, ELEMENTS, ONE_RANGE, RANGES };

static const VARIANT none;

static inline VARIANT word(LONGLONG value)
{
    VARIANT v;
    V_VT(&v) = VT_I8;
    V_I8(&v) = value;
    return v;
}

static inline VARIANT real(double value)
{
    VARIANT v;
    V_VT(&v) = VT_R8;
    V_R8(&v) = value;
    return v;
}

HRESULT kept_provider(IWineUiaNode *node, int index, IWineUiaProvider **out);
HRESULT node_call(IWineUiaNode *node, int index, LONGLONG target, int slot, enum returns returns,
                  VARIANT a, VARIANT b, VARIANT c, VARIANT *result);
void extend_providers(void);
void extend_client(void);
void extend_caching(void);
void extend_windows(void);
