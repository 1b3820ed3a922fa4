"""A wxWidgets form that writes its own state to a JSON file: wx_form.py STATE_FILE"""

import contextlib
import itertools
import json
import sys
from pathlib import Path

import wx
import wx.dataview
import wx.grid

path = Path(sys.argv[1])
app, ticks = wx.App(), itertools.count()
log: list[str] = []
frame = wx.Frame(None, title="Orders", size=(360, 640))
panel = wx.Panel(frame)
wx.StaticText(panel, label="City")
city = wx.TextCtrl(panel)
gift = wx.CheckBox(panel, label="Gift")
wx.StaticText(panel, label="Size")
size = wx.Choice(panel, choices=["Small", "Medium", "Large"])
wx.StaticText(panel, label="Count")
count = wx.SpinCtrl(panel, initial=3)
wx.StaticText(panel, label="Extras")
extras = wx.CheckListBox(panel, choices=["Cheese", "Olives"], size=(-1, 50))
wx.Button(panel, label="Save").Bind(wx.EVT_BUTTON, lambda _: log.append("save"))
files = wx.dataview.DataViewListCtrl(panel, size=(-1, 100))
orders = wx.grid.Grid(panel, size=(-1, 100))
orders.CreateGrid(2, 2)
for heading in ("File", "Bytes"):
    files.AppendTextColumn(heading)
for row in range(2):
    files.AppendItem([f"file{row + 1}.txt", f"{row + 1}00"])
    orders.SetCellValue(row, 0, f"Part {row + 1}")
panel.SetSizer(wx.BoxSizer(wx.VERTICAL))
shown = [child for child in panel.GetChildren() if child.IsShown()]
panel.GetSizer().AddMany((child, 0, wx.EXPAND | wx.ALL, 3) for child in shown)


def write(_: object) -> None:
    state = {
        "tick": next(ticks),
        "city": city.Value,
        "gift": gift.Value,
        "size": size.StringSelection,
        "count": count.Value,
        "extras": extras.CheckedStrings,
        "row": files.SelectedRow,
        "log": log,
    }
    # A reader may hold the file for a moment; the next tick writes it again.
    with contextlib.suppress(OSError):
        path.with_suffix(".new").write_text(json.dumps(state))
        path.with_suffix(".new").replace(path)


timer = wx.Timer(frame)
frame.Bind(wx.EVT_TIMER, write)
timer.Start(100)
frame.Show()
app.MainLoop()
