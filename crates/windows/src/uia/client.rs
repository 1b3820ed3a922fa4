//! The connection to UI Automation, and the requests that every read shares.

use std::sync::{Arc, LazyLock};

use desktop::Result;
use windows::Win32::System::Com::{CLSCTX_INPROC_SERVER, CoCreateInstance};
use windows::Win32::UI::Accessibility::{
    CUIAutomation8, IUIAutomation, IUIAutomation2, IUIAutomationCacheRequest,
    IUIAutomationCondition, TreeScope, TreeScope_Element, TreeScope_Subtree,
    UIA_GridItemColumnPropertyId, UIA_GridItemRowPropertyId, UIA_IsOffscreenPropertyId,
    UIA_NamePropertyId, UIA_PROPERTY_ID, UIA_RuntimeIdPropertyId, UIA_ValueValuePropertyId,
};
use windows_core::Interface;

use super::describe::PROPERTIES;
use crate::com::Mta;
use crate::error::Context;

/// How long a worker stays with a provider that hangs. Callers give up sooner.
const TRANSACTION_MILLISECONDS: u32 = 15_000;

/// UI Automation's client, ready for use.
pub struct Client {
    pub(super) automation: Mta<IUIAutomation>,
    /// All that describes one element.
    pub(super) element: Mta<IUIAutomationCacheRequest>,
    /// The same for a whole subtree, where the system can do that.
    pub(super) subtree: Option<Mta<IUIAutomationCacheRequest>>,
    /// Only the identity and text of one element, and its place in a grid.
    pub(super) brief: Mta<IUIAutomationCacheRequest>,
    pub(super) brief_subtree: Option<Mta<IUIAutomationCacheRequest>>,
    pub(super) anything: Mta<IUIAutomationCondition>,
    pub(super) on_screen: Mta<IUIAutomationCondition>,
}

impl Client {
    /// The process's client, which is made on first use, on a worker.
    pub fn shared() -> Result<Arc<Self>> {
        static SHARED: LazyLock<Result<Arc<Client>>> = LazyLock::new(|| {
            // SAFETY: the worker has initialised COM, and the class id outlives the call.
            unsafe { CoCreateInstance(&CUIAutomation8, None, CLSCTX_INPROC_SERVER) }
                .and_then(Client::new)
                .context("start UI Automation")
        });
        SHARED.clone()
    }

    pub(super) fn new(automation: IUIAutomation) -> windows_core::Result<Arc<Self>> {
        let request = |properties, scope| request(&automation, properties, scope).map(Mta);
        let brief = &[
            UIA_RuntimeIdPropertyId,
            UIA_NamePropertyId,
            UIA_ValueValuePropertyId,
            UIA_GridItemRowPropertyId,
            UIA_GridItemColumnPropertyId,
        ];
        // SAFETY: the calls take only values and live interfaces.
        unsafe {
            if let Ok(settings) = automation.cast::<IUIAutomation2>() {
                let _ = settings.SetAutoSetFocus(false);
                let _ = settings.SetTransactionTimeout(TRANSACTION_MILLISECONDS);
            }
            let off_screen =
                automation.CreatePropertyCondition(UIA_IsOffscreenPropertyId, &true.into())?;
            Ok(Arc::new(Self {
                element: request(PROPERTIES, TreeScope_Element)?,
                subtree: request(PROPERTIES, TreeScope_Subtree).ok(),
                brief: request(brief, TreeScope_Element)?,
                brief_subtree: request(brief, TreeScope_Subtree).ok(),
                anything: Mta(automation.CreateTrueCondition()?),
                on_screen: Mta(automation.CreateNotCondition(&off_screen)?),
                automation: Mta(automation),
            }))
        }
    }
}

fn request(
    automation: &IUIAutomation,
    properties: &[UIA_PROPERTY_ID],
    scope: TreeScope,
) -> windows_core::Result<IUIAutomationCacheRequest> {
    // SAFETY: the calls take only values.
    unsafe {
        let request = automation.CreateCacheRequest()?;
        request.SetTreeScope(scope)?;
        for &property in properties {
            // An older Windows does not know the newer properties, which then read as absent.
            let _ = request.AddProperty(property);
        }
        Ok(request)
    }
}
