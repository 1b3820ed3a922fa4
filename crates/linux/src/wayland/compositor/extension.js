// Tells deskhand about windows, arranges them for it, and reports its stop chord.
// It sends no input and reads no pixels: those stay behind the desktop's consent dialogs.

import Clutter from "gi://Clutter";
import Gio from "gi://Gio";
import Meta from "gi://Meta";
import Shell from "gi://Shell";
import * as Main from "resource:///org/gnome/shell/ui/main.js";
import { getInputSourceManager } from "resource:///org/gnome/shell/ui/status/keyboard.js";

const INTERFACE = `<node><interface name="org.deskhand.Windows">
    <method name="Ask"><arg type="s" direction="in"/><arg type="s" direction="out"/></method>
    <signal name="Chord"/>
</interface></node>`;

const KINDS = {
    dialog: ["DIALOG", "MODAL_DIALOG", "TOOLBAR", "UTILITY"],
    popup: ["MENU", "DROPDOWN_MENU", "POPUP_MENU", "COMBO", "OVERRIDE_OTHER"],
    hint: ["TOOLTIP", "NOTIFICATION", "DND", "SPLASHSCREEN"],
    panel: ["DOCK"],
    desktop: ["DESKTOP"],
};

// The Shell puts this many layouts into one keymap.
const LAYOUTS_AT_ONCE = 3;

const area = rect => [rect.x, rect.y, rect.width, rect.height];

function windows() {
    const open = global.get_window_actors().filter(actor => !actor.is_destroyed());
    return open.map(actor => actor.meta_window).reverse();
}

function kindOf(window) {
    const isKind = kind => KINDS[kind].some(type => Meta.WindowType[type] === window.window_type);
    return Object.keys(KINDS).find(isKind) ?? (window.get_transient_for() ? "dialog" : "main");
}

function stateOf(window) {
    if (!window.located_on_workspace(global.workspace_manager.get_active_workspace())) return "elsewhere";
    if (!window.showing_on_its_workspace()) return "minimized";
    if (window.get_frame_rect().width === 0) return "hidden";
    return window.fullscreen || window.maximized_horizontally && window.maximized_vertically ? "maximized" : "normal";
}

const describe = window => ({
    id: window.get_id(),
    title: window.title ?? "",
    class: window.get_sandboxed_app_id() ?? window.get_wm_class() ?? "",
    pid: window.get_pid(),
    kind: kindOf(window),
    state: stateOf(window),
    owner: window.get_transient_for()?.get_id() ?? null,
    focused: window.has_focus(),
    modal: window.window_type === Meta.WindowType.MODAL_DIALOG,
    frame: area(window.get_frame_rect()),
    buffer: area(window.get_buffer_rect()),
    client: area(window.get_client_content_rect?.() ?? window.get_frame_rect()),
});

// Since GNOME 49 these take no argument.
const bothWays = method => method.length ? [Meta.MaximizeFlags.BOTH] : [];

const commands = {
    focus: window => Main.activateWindow(window),
    place: (window, bounds) => window.move_resize_frame(true, ...bounds),
    minimize: window => window.minimize(),
    maximize(window) {
        window.unminimize();
        window.maximize(...bothWays(window.maximize));
    },
    restore(window) {
        window.unminimize();
        window.unmake_fullscreen();
        window.unmaximize(...bothWays(window.unmaximize));
    },
    close: window => window.delete(global.display.get_current_time_roundtrip()),
};

const questions = {
    scene() {
        const spaces = global.workspace_manager;
        const count = (length, each) => Array.from({ length }, (_, index) => each(index));
        return {
            windows: windows().map(describe),
            pointer: global.get_pointer().slice(0, 2),
            workspaces: count(spaces.n_workspaces, at => [Meta.prefs_get_workspace_name(at), at === spaces.get_active_workspace_index()]),
            workAreas: count(global.display.get_n_monitors(), at => area(Main.layoutManager.getWorkAreaForMonitor(at))),
            shellHasKeys: Main.modalCount > 0,
        };
    },
    // A window's id, whether it is the Shell's own interface, or neither for the wallpaper.
    at({ point }) {
        for (let actor = global.stage.get_actor_at_pos(Clutter.PickMode.REACTIVE, ...point); actor; actor = actor.get_parent()) {
            if (actor instanceof Meta.WindowActor) return [actor.meta_window.get_id(), false];
            if (actor === global.window_group) return [null, false];
        }
        return [null, true];
    },
    keyboard() {
        const { currentSource, inputSources } = getInputSourceManager();
        const layouts = [...new Set(Object.values(inputSources).map(source => source.xkbId))];
        const layout = layouts.length <= LAYOUTS_AT_ONCE ? Math.max(0, layouts.indexOf(currentSource?.xkbId)) : null;
        return [layout, (global.get_pointer()[2] & Clutter.ModifierType.LOCK_MASK) !== 0];
    },
};

function obey(request) {
    if (Object.hasOwn(questions, request.do)) return questions[request.do](request);
    windows().filter(window => window.get_id() === request.id).forEach(window => commands[request.do](window, request.area));
    return null;
}

export default class {
    enable() {
        this.service = Gio.DBusExportedObject.wrapJSObject(INTERFACE, this);
        this.service.export(Gio.DBus.session, "/org/deskhand/Windows");
        this.chord = global.display.grab_accelerator("<Control><Alt><Shift>BackSpace", Meta.KeyBindingFlags.NONE);
        Main.wm.allowKeybinding(Meta.external_binding_name_for_action(this.chord), Shell.ActionMode.ALL);
        this.listener = global.display.connect("accelerator-activated", (_, action) => {
            if (action === this.chord) this.service.emit_signal("Chord", null);
        });
    }

    disable() {
        global.display.disconnect(this.listener);
        global.display.ungrab_accelerator(this.chord);
        this.service.unexport();
        this.service = null;
    }

    Ask(request) {
        try {
            return JSON.stringify({ Ok: obey(JSON.parse(request)) });
        } catch (error) {
            return JSON.stringify({ Err: String(error) });
        }
    }
}
