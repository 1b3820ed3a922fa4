// Runs in KWin. A script cannot be called, so it asks deskhand for each request, and hands in the
// answer to the last one. It stops when it gets none.

const idOf = window => parseInt(String(window.internalId).replace(/[^0-9a-f]/g, "").slice(0, 10), 16);
const area = rect => [rect.x, rect.y, rect.width, rect.height].map(Math.round);

function kindOf(window) {
    if (window.desktopWindow) return "desktop";
    if (window.dock) return "panel";
    const comesAndGoes = ["tooltip", "notification", "criticalNotification", "onScreenDisplay", "splash", "dndIcon", "outline"];
    if (comesAndGoes.some(kind => window[kind])) return "hint";
    if (window.popupWindow) return "popup";
    return window.dialog || window.utility || window.transient ? "dialog" : "main";
}

function stateOf(window) {
    if (window.hidden) return "hidden";
    if (!window.onAllDesktops && !window.desktops.includes(workspace.currentDesktop)) return "elsewhere";
    if (window.minimized) return "minimized";
    const fills = String(area(window.frameGeometry)) === String(area(workspace.clientArea(KWin.MaximizeArea, window)));
    return window.fullScreen || fills ? "maximized" : "normal";
}

const describe = window => ({
    id: idOf(window),
    title: window.captionNormal ?? window.caption,
    class: window.resourceClass,
    pid: window.pid,
    kind: kindOf(window),
    state: stateOf(window),
    owner: window.transientFor ? idOf(window.transientFor) : null,
    focused: window.active,
    modal: window.modal,
    frame: area(window.frameGeometry),
    buffer: area(window.bufferGeometry),
    client: area(window.clientGeometry),
});

function restore(window) {
    window.minimized = false;
    window.fullScreen = false;
    window.setMaximize(false, false);
}

const commands = {
    focus: window => { workspace.activeWindow = window; },
    place(window, [x, y, width, height]) {
        // KWin can ignore a move to another monitor that comes together with a new size.
        window.frameGeometry = { x, y, width: window.width, height: window.height };
        window.frameGeometry = { x, y, width, height };
    },
    minimize: window => { window.minimized = true; },
    maximize: window => { window.minimized = false; window.setMaximize(true, true); },
    restore,
    close: window => window.closeWindow(),
};

function obey(request) {
    const windows = workspace.stackingOrder.filter(window => !window.deleted).reverse();
    if (request.do !== "scene") {
        windows.filter(window => idOf(window) === request.id).forEach(window => commands[request.do](window, request.area));
        return null;
    }
    return {
        windows: windows.map(describe),
        pointer: [workspace.cursorPos.x, workspace.cursorPos.y].map(Math.floor),
        workspaces: workspace.desktops.map(desktop => [desktop.name, desktop === workspace.currentDesktop]),
        workAreas: workspace.screens.map(screen => area(workspace.clientArea(KWin.MaximizeArea, screen, workspace.currentDesktop))),
    };
}

function answer(request) {
    try {
        return { Ok: obey(JSON.parse(request)) };
    } catch (error) {
        return { Err: String(error) };
    }
}

function serve(last) {
    callDBus("BUS_NAME", "/", "org.deskhand.Script", "Next", last, request => {
        if (request) serve(JSON.stringify(answer(request)));
    });
}

serve("");
