// Libraries with one kind of widget each.
import { AllCommunityModule, createGrid, ModuleRegistry } from 'ag-grid-community'
import { basicSetup, EditorView } from 'codemirror'
import Select from 'react-select'
import AsyncSelect from 'react-select/async'
import Sortable from 'sortablejs'
import { act, cities, drag, numbered, plain, publish, report, search } from './case'

ModuleRegistry.registerModules([AllCommunityModule])

const choices = names => names.map(value => ({ value, label: value }))
const values = chosen => report(chosen.map?.(each => each.value) ?? chosen.value)
const select = props => () => <Select aria-label="City" options={choices(cities)} onChange={values} {...props} />

const list = (name, items) => `<ul aria-label=${name} style="float:left;width:200px;min-height:80px;line-height:2.5;border:1px solid">${items.map(item => `<li>${item}`).join('')}</ul>`
const sortable = options => plain(list('Route', cities.slice(0, 4)) + list('Done', []), root => {
  const onEnd = () => report([...root.children].map(each => [...each.children].map(item => item.textContent).join(' ')))
  for (const each of root.children) Sortable.create(each, { group: 'cities', animation: 150, onEnd, ...options })
})

const Editor = plain('', parent => new EditorView({
  parent, doc: 'old text',
  extensions: [basicSetup, EditorView.contentAttributes.of({ 'aria-label': 'Code' }), EditorView.updateListener.of(({ state }) => report(`${state.doc}`))],
}))

const grid = options => plain('<div style="height:400px;width:700px"></div>', root => createGrid(root.firstChild, {
  columnDefs: [{ field: 'name' }, { field: 'owner', editable: true }],
  rowData: numbered('Invoice', 300).map((name, at) => ({ name, owner: `Owner ${at + 1}` })),
  ...options,
}))
const Pickable = grid({ rowSelection: { mode: 'multiRow' }, onSelectionChanged: ({ api }) => report(api.getSelectedRows().map(row => row.name)) })
const Scrolled = grid({ onBodyScroll: ({ top }) => report(top), onGridReady: () => report(0) })

publish({
  'react-select': { View: select({ defaultValue: choices(cities)[0] }), call: act('select', 'City', 'Lund'), want: 'Lund' },
  'react-select without search': { View: select({ isSearchable: false }), call: act('select', 'City', 'Oslo'), want: 'Oslo' },
  'react-select several': { View: select({ isMulti: true }), call: act('select', 'City', '["Lund", "Oslo"]'), want: ['Lund', 'Oslo'] },
  'react-select misses': { View: select(), call: act('select', 'City', 'Paris'), error: 'NOT_FOUND', says: 'Tartu' },
  'react-select from a server': {
    View: () => <AsyncSelect aria-label="City" loadOptions={query => search(query).then(choices)} onChange={values} />,
    call: act('select', 'City', 'Lund'), want: 'Lund',
  },
  'SortableJS down': { View: sortable(), call: drag('Bergen', 'Lundby', 'after'), want: ['Lund Lundby Bergen Oslo', ''] },
  'SortableJS up': { View: sortable(), call: drag('Oslo', 'Lund', 'before'), want: ['Bergen Oslo Lund Lundby', ''] },
  'SortableJS to another list': { View: sortable(), call: drag('Lund', 'list "Done"'), want: ['Bergen Lundby Oslo', 'Lund'] },
  'SortableJS by pointer events': { View: sortable({ forceFallback: true }), call: drag('Bergen', 'Oslo', 'before'), want: ['Lund Lundby Bergen Oslo', ''] },
  'CodeMirror': { View: Editor, call: act('set_value', 'Code', 'total = 12'), want: 'total = 12' },
  'CodeMirror is read': { View: Editor, call: ['Read', { target: 'Code' }], want: 'old text', says: 'old text' },
  'AG Grid row with a box': { View: Pickable, call: act('check', 'row containing "Invoice 4"'), want: ['Invoice 4'] },
  'AG Grid row that is not drawn': { View: Pickable, call: act('check', 'row containing "Invoice 212"'), want: ['Invoice 212'] },
  'AG Grid rows that are not drawn': { View: Scrolled, call: ['Read', { mode: 'table', offset: 99, limit: 30 }], want: 0, says: '129: ["Invoice 129","Owner 129"]' },
  'AG Grid misses': { View: Scrolled, call: ['Click', { target: 'Invoice 301' }], want: 0, error: 'NOT_FOUND' },
  'AG Grid sorts': { View: grid({ onSortChanged: ({ api }) => report(api.getColumnState()[1].sort) }), call: ['Click', { target: 'header item "Owner"' }], want: 'asc', says: '[sort:ascending]' },
})
