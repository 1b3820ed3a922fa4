//! The input devices, and which of them a person can touch.

use x11rb::protocol::xinput::{self, ConnectionExt as _, DeviceId, DeviceType, XIDeviceInfo};

use super::server::{Answer, Server};

/// Mice, keyboards and their like. Masters only repeat these, and XTEST devices are programs.
pub(super) fn physical(server: &Server) -> Answer<Vec<XIDeviceInfo>> {
    let mut devices = all(server)?;
    devices.retain(|device| {
        matches!(device.type_, DeviceType::SLAVE_POINTER | DeviceType::SLAVE_KEYBOARD)
            && !is_xtest(device)
    });
    Ok(devices)
}

/// The keyboard that our keys come from. Its layout can differ from that of the real ones.
pub(super) fn xtest_keyboard(server: &Server) -> Answer<Option<DeviceId>> {
    let found = all(server)?
        .into_iter()
        .find(|device| device.type_ == DeviceType::SLAVE_KEYBOARD && is_xtest(device));
    Ok(found.map(|device| device.deviceid))
}

fn all(server: &Server) -> Answer<Vec<XIDeviceInfo>> {
    Ok(server.conn.xinput_xi_query_device(xinput::Device::ALL)?.reply()?.infos)
}

fn is_xtest(device: &XIDeviceInfo) -> bool {
    device.name.ends_with(b" XTEST pointer") || device.name.ends_with(b" XTEST keyboard")
}
