import * as D from 'antd'
import { act, cities, numbered, publish, report } from './case'

const choices = names => names.map(value => ({ value, label: value }))
const select = (names, props) => () => <D.Select aria-label="City" style={{ width: 300 }} options={choices(names)} onChange={value => report(value)} {...props} />
const folders = [
  { key: 'Music', value: 'Music', title: 'Music', children: [{ key: 'Jazz', value: 'Jazz', title: 'Jazz' }] },
  { key: 'Photos', value: 'Photos', title: 'Photos', children: [{ key: 'Rome', value: 'Rome', title: 'Rome' }] },
]
const menu = {
  onClick: ({ key }) => report(key),
  items: [{ key: 'Rename', label: 'Rename' }, { key: 'Share', label: 'Share', children: [{ key: 'Mail', label: 'Mail' }, { key: 'Link', label: 'Link' }] }],
}

publish({
  'select': { View: select(cities, { defaultValue: 'Bergen' }), call: act('select', 'City', 'Tartu'), want: 'Tartu' },
  'select with search': { View: select(numbered('Town', 2000), { showSearch: true }), call: act('select', 'City', 'Town 1700'), want: 'Town 1700' },
  'select that draws few rows': { View: select(numbered('Town', 100)), call: act('select', 'City', 'Town 77'), want: 'Town 77' },
  'select several': { View: select(cities, { mode: 'multiple' }), call: act('select', 'City', '["Lund", "Oslo"]'), want: ['Lund', 'Oslo'] },
  'select misses': { View: select(cities), call: act('select', 'City', 'Paris'), error: 'NOT_FOUND', says: 'Tartu' },
  'select shows its value': { View: select(cities, { defaultValue: 'Tartu' }), call: ['Snapshot', { use_dom: true }], says: 'Tartu' },
  'tree select': {
    View: () => <D.TreeSelect aria-label="Folder" style={{ width: 300 }} treeData={folders} treeDefaultExpandAll onChange={value => report(value)} />,
    call: act('select', 'Folder', 'Rome'), want: 'Rome',
  },
  'slider': { View: () => <D.Slider ariaLabelForHandle="Volume" style={{ width: 300, margin: 50 }} defaultValue={30} onChange={report} />, call: act('set_value', 'Volume', '81'), want: 81 },
  'number': { View: () => <D.InputNumber aria-label="Width" min={0} max={500} defaultValue={3} onChange={report} />, call: act('set_value', 'Width', '245'), want: 245 },
  'date': { View: () => <><D.DatePicker aria-label="Due" onChange={(_, text) => report(text)} /><input aria-label="Note" /></>, call: act('set_value', 'Due', '2027-03-18'), want: '2027-03-18' },
  'check box': { View: () => <D.Checkbox onChange={event => report(event.target.checked)}>Gift</D.Checkbox>, call: act('check', 'Gift'), want: true },
  'switch': { View: () => <D.Switch aria-label="Wi-Fi" onChange={on => report(on)} />, call: act('check', 'Wi-Fi'), want: true },
  'segmented': { View: () => <D.Segmented aria-label="City" options={cities} onChange={report} />, call: act('select', 'City', 'Oslo'), want: 'Oslo' },
  'tree': { View: () => <D.Tree treeData={folders} onExpand={keys => report(keys)} />, call: act('expand', 'tree item ~"Photos"'), want: ['Photos'] },
  'tree closes': { View: () => <D.Tree treeData={folders} defaultExpandAll onExpand={keys => report(keys.filter(key => key === 'Music'))} />, call: act('collapse', 'Music'), want: [] },
  'tree with boxes': { View: () => <D.Tree checkable defaultExpandAll treeData={folders} onCheck={keys => report(keys.sort())} />, call: act('check', 'tree item ~"Rome"'), want: ['Photos', 'Rome'] },
  'collapse': { View: () => <D.Collapse items={cities.map(key => ({ key, label: key, children: 'About' }))} onChange={report} />, call: act('expand', '~"Oslo"'), want: ['Oslo'] },
  'menu on hover': { View: () => <D.Dropdown menu={menu}><D.Button>Actions</D.Button></D.Dropdown>, call: act('menu', undefined, 'Actions > Share > Link'), want: 'Link' },
  'menu bar': { View: () => <D.Menu mode="horizontal" {...menu} />, call: act('menu', undefined, 'Share > Mail'), want: 'Mail' },
  'context menu': { View: () => <D.Dropdown menu={menu} trigger={['contextMenu']}><span>notes.txt</span></D.Dropdown>, call: act('menu', 'notes.txt', 'Rename'), want: 'Rename' },
  'row with a box': {
    View: () => <D.Table rowSelection={{ onChange: keys => report(keys) }} columns={[{ title: 'Name', dataIndex: 'key' }]} dataSource={cities.map(key => ({ key }))} />,
    call: act('check', 'row containing "Oslo"'), want: ['Oslo'],
  },
})
