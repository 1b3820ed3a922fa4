import '@mantine/core/styles.css'
import '@mantine/dates/styles.css'
import * as M from '@mantine/core'
import { DateInput, TimeInput, TimePicker } from '@mantine/dates'
import { act, cities, numbered, publish, report } from './case'

const select = (Select, props) => () => <Select label="City" data={cities} w={300} onChange={value => report(value)} {...props} />

const Menu = () => (
  <M.Menu><M.Menu.Target><M.Button>Actions</M.Button></M.Menu.Target><M.Menu.Dropdown>
    <M.Menu.Item rightSection="⌘R" onClick={() => report('Rename')}>Rename</M.Menu.Item>
    <M.Menu.Sub><M.Menu.Sub.Target><M.Menu.Sub.Item>Share</M.Menu.Sub.Item></M.Menu.Sub.Target><M.Menu.Sub.Dropdown>
      {['Mail', 'Link'].map(item => <M.Menu.Item key={item} onClick={() => report(item)}>{item}</M.Menu.Item>)}
    </M.Menu.Sub.Dropdown></M.Menu.Sub>
  </M.Menu.Dropdown></M.Menu>
)

const folders = ['Music', 'Photos'].map(label => ({ label, value: label, children: [{ label: 'Old', value: `${label}/Old` }] }))

function Tree() {
  const tree = M.useTree({ onNodeExpand: report })
  return <M.Tree tree={tree} data={folders} />
}

publish({
  'select': { View: select(M.Select, { defaultValue: 'Bergen' }), call: act('select', 'City', 'Oslo'), want: 'Oslo' },
  'select again': { View: select(M.Select, { defaultValue: 'Oslo' }), call: act('select', 'City', 'Oslo') },
  'select far down': { View: select(M.Select, { data: numbered('Town', 200) }), call: act('select', 'City', 'Town 170'), want: 'Town 170' },
  'select with search': { View: select(M.Select, { data: numbered('Town', 2000), searchable: true, limit: 5 }), call: act('select', 'City', 'Town 1700'), want: 'Town 1700' },
  'select misses': { View: select(M.Select), call: act('select', 'City', 'Paris'), error: 'NOT_FOUND', says: 'Tartu' },
  'select several': { View: select(M.MultiSelect), call: act('select', 'City', '["Lund", "Oslo"]'), want: ['Lund', 'Oslo'] },
  'autocomplete': { View: () => <M.Autocomplete label="City" data={cities} w={300} onOptionSubmit={report} />, call: act('select', 'City', 'Lund'), want: 'Lund' },
  'segmented': { View: () => <M.SegmentedControl aria-label="City" data={cities} onChange={report} />, call: act('select', 'City', 'Oslo'), want: 'Oslo' },
  'slider': { View: () => <M.Slider thumbLabel="Volume" w={300} mt={50} defaultValue={30} onChange={report} />, call: act('set_value', 'Volume', '88'), want: 88 },
  'number': { View: () => <M.NumberInput label="Width" suffix=" px" defaultValue={3} w={200} onChange={report} />, call: act('set_value', 'Width', '245'), want: 245 },
  'date': { View: () => <DateInput label="Due" w={300} onChange={report} />, call: act('set_value', 'Due', '2027-03-18'), want: '2027-03-18' },
  'time': { View: () => <TimeInput label="Start" w={200} onChange={event => report(event.target.value)} />, call: act('set_value', 'Start', '14:35'), want: '14:35' },
  'time in boxes': { View: () => <TimePicker label="Start" hoursInputLabel="Hours" minutesInputLabel="Minutes" w={200} onChange={report} />, call: act('set_value', 'Start', '14:35'), want: '14:35' },
  'check box': { View: () => <M.Checkbox label="Gift" onChange={event => report(event.target.checked)} />, call: act('check', 'Gift'), want: true },
  'switch': { View: () => <M.Switch label="Wi-Fi" onChange={event => report(event.target.checked)} />, call: act('check', 'Wi-Fi'), want: true },
  'chip': { View: () => <M.Chip onChange={report}>Urgent</M.Chip>, call: act('check', 'Urgent'), want: true },
  'accordion': {
    View: () => <M.Accordion onChange={report}>{cities.map(city => <M.Accordion.Item key={city} value={city}><M.Accordion.Control>{city}</M.Accordion.Control><M.Accordion.Panel>About</M.Accordion.Panel></M.Accordion.Item>)}</M.Accordion>,
    call: act('expand', 'Lund'), want: 'Lund',
  },
  'tree': { View: Tree, call: act('expand', 'Photos'), want: 'Photos' },
  'submenu': { View: Menu, call: act('menu', undefined, 'Actions > Share > Link'), want: 'Link' },
  'menu item with a shortcut': { View: Menu, call: act('menu', undefined, 'Actions > Rename'), want: 'Rename' },
}, M.MantineProvider)
