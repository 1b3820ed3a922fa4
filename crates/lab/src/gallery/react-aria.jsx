import * as A from 'react-aria-components'
import { act, cities, drag, numbered, publish, report } from './case'

const panel = { background: 'white', border: '1px solid', padding: 6, minWidth: 140, overflow: 'auto' }
const options = cities.map(city => <A.ListBoxItem key={city} id={city}>{city}</A.ListBoxItem>)
const reportKeys = keys => report([...keys].sort())

const Select = () => (
  <A.Select onChange={report}><A.Label>City</A.Label><A.Button><A.SelectValue /></A.Button>
    <A.Popover style={panel}><A.ListBox>{options}</A.ListBox></A.Popover></A.Select>
)

const ComboBox = () => (
  <A.ComboBox onSelectionChange={report}><A.Label>City</A.Label><A.Input /><A.Button>▼</A.Button>
    <A.Popover style={panel}><A.ListBox>{options}</A.ListBox></A.Popover></A.ComboBox>
)

const LongList = () => (
  <A.Virtualizer layout={A.ListLayout} layoutOptions={{ rowHeight: 25 }}>
    <A.ListBox aria-label="Towns" selectionMode="single" onSelectionChange={reportKeys} items={numbered('Town', 400).map(id => ({ id }))}
      style={{ ...panel, display: 'block', padding: 0, width: 300, height: 400 }}>{({ id }) => <A.ListBoxItem>{id}</A.ListBoxItem>}</A.ListBox>
  </A.Virtualizer>
)

const segments = <A.DateInput style={{ display: 'flex' }}>{segment => <A.DateSegment segment={segment} />}</A.DateInput>

const branch = (name, children) => (
  <A.TreeItem id={name} textValue={name}>
    <A.TreeItemContent>{children && <A.Button slot="chevron">›</A.Button>}{name}</A.TreeItemContent>{children}
  </A.TreeItem>
)

function Sortable() {
  const list = A.useListData({ initialItems: cities.slice(0, 4).map(id => ({ id })) })
  const { dragAndDropHooks } = A.useDragAndDrop({
    getItems: keys => [...keys].map(key => ({ 'text/plain': key })),
    onReorder: ({ target, keys }) => list[target.dropPosition === 'before' ? 'moveBefore' : 'moveAfter'](target.key, keys),
  })
  report(list.items.map(item => item.id))
  return <A.ListBox aria-label="Route" items={list.items} dragAndDropHooks={dragAndDropHooks} style={{ width: 200, lineHeight: 2 }}>
    {({ id }) => <A.ListBoxItem>{id}</A.ListBoxItem>}
  </A.ListBox>
}

publish({
  'select': { View: Select, call: act('select', '~"City"', 'Oslo'), want: 'Oslo' },
  'select by its label': { View: Select, call: act('select', 'City', 'Lund'), want: 'Lund' },
  'combo box': { View: ComboBox, call: act('select', 'combo box "City"', 'Lund'), want: 'Lund' },
  'combo box misses': { View: ComboBox, call: act('select', 'combo box "City"', 'Paris'), error: 'NOT_FOUND', says: 'Tartu' },
  'list with several': {
    View: () => <A.ListBox aria-label="City" selectionMode="multiple" defaultSelectedKeys={['Turku']} onSelectionChange={reportKeys}>{options}</A.ListBox>,
    call: act('select', 'City', '["Lund", "Oslo"]'), want: ['Lund', 'Oslo'],
  },
  'list that draws few rows': { View: LongList, call: act('select', 'Towns', 'Town 333'), want: ['Town 333'] },
  'row that is not drawn': { View: LongList, call: ['Click', { target: 'Town 250' }], want: ['Town 250'] },
  'submenu': {
    View: () => <A.MenuTrigger><A.Button>Actions</A.Button><A.Popover style={panel}><A.Menu>
      <A.MenuItem>Rename</A.MenuItem>
      <A.SubmenuTrigger><A.MenuItem>Share</A.MenuItem><A.Popover style={panel}><A.Menu onAction={key => report(key)}>
        <A.MenuItem id="Mail">Mail</A.MenuItem><A.MenuItem id="Link">Link</A.MenuItem>
      </A.Menu></A.Popover></A.SubmenuTrigger>
    </A.Menu></A.Popover></A.MenuTrigger>,
    call: act('menu', undefined, 'Actions > Share > Link'), want: 'Link',
  },
  'slider': {
    View: () => <A.Slider defaultValue={30} onChange={report} formatOptions={{ style: 'unit', unit: 'kilogram' }} style={{ width: 300 }}><A.Label>Weight</A.Label>
      <A.SliderTrack style={{ height: 20, background: 'silver' }}><A.SliderThumb style={{ top: 10, width: 20, height: 20, background: 'black' }} /></A.SliderTrack></A.Slider>,
    call: act('set_value', 'Weight', '64'), want: 64,
  },
  'number field': {
    View: () => <A.NumberField defaultValue={5} onChange={report} formatOptions={{ style: 'currency', currency: 'EUR' }}><A.Label>Price</A.Label><A.Input /></A.NumberField>,
    call: act('set_value', 'Price', '12.5'), want: 12.5,
  },
  'date': { View: () => <A.DateField onChange={date => report(`${date}`)}><A.Label>Due</A.Label>{segments}</A.DateField>, call: act('set_value', 'Due', '2027-03-08'), want: '2027-03-08' },
  'time': { View: () => <A.TimeField onChange={time => report(`${time}`)}><A.Label>Start</A.Label>{segments}</A.TimeField>, call: act('set_value', 'Start', '00:05'), want: '00:05:00' },
  'check box': { View: () => <A.Checkbox onChange={report}>Gift</A.Checkbox>, call: act('check', 'Gift'), want: true },
  'switch': { View: () => <A.Switch onChange={report}>Wi-Fi</A.Switch>, call: ['Click', { target: 'Wi-Fi' }], want: true },
  'tree grid': {
    View: () => <A.Tree aria-label="Files" selectionMode="single" onExpandedChange={reportKeys}>{branch('Music', branch('Jazz'))}{branch('Photos', branch('Rome'))}</A.Tree>,
    call: act('expand', 'Photos'), want: ['Photos'],
  },
  'row with a box': {
    View: () => <A.Table aria-label="Cities" selectionMode="multiple" onSelectionChange={reportKeys}>
      <A.TableHeader><A.Column>Pick</A.Column><A.Column isRowHeader>Name</A.Column></A.TableHeader>
      <A.TableBody>{cities.map(city => <A.Row key={city} id={city}><A.Cell><A.Checkbox slot="selection">☐</A.Checkbox></A.Cell><A.Cell>{city}</A.Cell></A.Row>)}</A.TableBody>
    </A.Table>,
    call: act('check', 'row containing "Oslo"'), want: ['Oslo'],
  },
  'reorder': { View: Sortable, call: drag('Bergen', 'Lundby', 'after'), want: ['Lund', 'Lundby', 'Bergen', 'Oslo'] },
})
