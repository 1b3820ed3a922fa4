import { Accordion, Checkbox, ContextMenu, DropdownMenu, Menubar, RadioGroup, Select, Slider, Switch, Tabs } from 'radix-ui'
import { act, cities, numbered, publish, report } from './case'

const panel = { background: 'white', border: '1px solid', padding: 6, minWidth: 140 }

const select = (options, position) => () => (
  <Select.Root onValueChange={report}>
    <Select.Trigger aria-label="City"><Select.Value placeholder="Choose" /></Select.Trigger>
    <Select.Portal><Select.Content position={position} style={{ ...panel, maxHeight: 300 }}><Select.Viewport>
      {options.map(city => <Select.Item key={city} value={city}><Select.ItemText>{city}</Select.ItemText></Select.Item>)}
    </Select.Viewport></Select.Content></Select.Portal>
  </Select.Root>
)

const items = Menu => (
  <Menu.Portal><Menu.Content style={panel}>
    <Menu.Item onSelect={() => report('Rename')}>Rename <span>F2</span></Menu.Item>
    <Menu.Item disabled>Delete</Menu.Item>
    <Menu.Sub><Menu.SubTrigger>Share</Menu.SubTrigger><Menu.Portal><Menu.SubContent style={panel}>
      {['Mail', 'Link'].map(item => <Menu.Item key={item} onSelect={() => report(item)}>{item}</Menu.Item>)}
    </Menu.SubContent></Menu.Portal></Menu.Sub>
  </Menu.Content></Menu.Portal>
)

const MenuButton = () => <DropdownMenu.Root><DropdownMenu.Trigger>Actions</DropdownMenu.Trigger>{items(DropdownMenu)}</DropdownMenu.Root>

const slider = props => () => (
  <Slider.Root onValueChange={([to]) => report(to)} style={{ position: 'relative', display: 'flex', width: 300, height: 20 }} {...props}>
    <Slider.Track style={{ flexGrow: 1, background: 'silver' }} />
    <Slider.Thumb aria-label="Volume" style={{ display: 'block', width: 20, height: 20, background: 'black' }} />
  </Slider.Root>
)

publish({
  'select': { View: select(cities, 'item-aligned'), call: act('select', 'City', 'Oslo'), want: 'Oslo' },
  'select far down': { View: select(numbered('Town', 120), 'popper'), call: act('select', 'City', 'Town 99'), want: 'Town 99' },
  'select misses': { View: select(cities, 'popper'), call: act('select', 'City', 'Paris'), error: 'NOT_FOUND', says: 'Tartu' },
  'menu': { View: MenuButton, call: act('menu', undefined, 'Actions > Share > Link'), want: 'Link' },
  'menu item with a shortcut': { View: MenuButton, call: act('menu', 'Actions', 'Rename'), want: 'Rename' },
  'menu item that is disabled': { View: MenuButton, call: act('menu', undefined, 'Actions > Delete'), error: 'DISABLED' },
  'submenu misses': { View: MenuButton, call: act('menu', undefined, 'Actions > Share > Fax'), error: 'NOT_FOUND', says: 'Mail' },
  'select from a menu button': { View: MenuButton, call: act('select', 'Actions', 'Rename'), want: 'Rename' },
  'menu bar': {
    View: () => <Menubar.Root>{['File', 'Edit'].map(name => <Menubar.Menu key={name}><Menubar.Trigger>{name}</Menubar.Trigger>{items(Menubar)}</Menubar.Menu>)}</Menubar.Root>,
    call: act('menu', undefined, 'Edit > Share > Mail'), want: 'Mail',
  },
  'context menu': {
    View: () => <ContextMenu.Root><ContextMenu.Trigger>notes.txt</ContextMenu.Trigger>{items(ContextMenu)}</ContextMenu.Root>,
    call: act('menu', 'notes.txt', 'Share > Link'), want: 'Link',
  },
  'slider': { View: slider({ defaultValue: [50] }), call: act('set_value', 'Volume', '13'), want: 13 },
  'slider of fractions': { View: slider({ defaultValue: [0.5], max: 2, step: 0.05 }), call: act('set_value', 'Volume', '1.35'), want: 1.35 },
  'slider of thousands': { View: slider({ defaultValue: [0], max: 5000 }), call: act('set_value', 'Volume', '3217'), want: 3217 },
  'check box': {
    View: () => <><Checkbox.Root id="gift" onCheckedChange={report} style={{ width: 20, height: 20 }} /><label htmlFor="gift">Gift</label></>,
    call: act('check', 'Gift'), want: true,
  },
  'switch': { View: () => <Switch.Root aria-label="Wi-Fi" defaultChecked onCheckedChange={report}>·</Switch.Root>, call: act('uncheck', 'Wi-Fi'), want: false },
  'radio group': {
    View: () => <RadioGroup.Root aria-label="City" onValueChange={report}>{cities.map(city => <RadioGroup.Item key={city} value={city}>{city}</RadioGroup.Item>)}</RadioGroup.Root>,
    call: act('select', 'City', 'Lund'), want: 'Lund',
  },
  'tabs': {
    View: () => <Tabs.Root defaultValue="Bergen" onValueChange={report}><Tabs.List>{cities.map(city => <Tabs.Trigger key={city} value={city}>{city}</Tabs.Trigger>)}</Tabs.List></Tabs.Root>,
    call: act('select', 'Oslo'), want: 'Oslo',
  },
  'accordion': {
    View: () => <Accordion.Root type="multiple" defaultValue={['Lund']} onValueChange={report}>
      {cities.map(city => <Accordion.Item key={city} value={city}><Accordion.Header><Accordion.Trigger>{city}</Accordion.Trigger></Accordion.Header><Accordion.Content>About</Accordion.Content></Accordion.Item>)}
    </Accordion.Root>,
    call: act('collapse', 'Lund'), want: [],
  },
})
