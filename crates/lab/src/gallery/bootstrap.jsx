// Bootstrap, which also styles the browser's own controls.
import 'bootstrap/dist/css/bootstrap.css'
import 'bootstrap'
import { act, cities, drag, plain, publish, report } from './case'

const watched = html => plain(html, root => root.addEventListener('change', ({ target }) => {
  report(target.multiple ? [...target.selectedOptions].map(each => each.text) : target.type === 'checkbox' ? target.checked : target.value)
}))
const input = attributes => watched(`<label for=field>Field</label><input id=field class=form-control ${attributes}>`)
const options = cities.map(city => `<option>${city}`).join('')
const snapshot = ['Snapshot', { use_dom: true }]

const Dropdown = plain(`<div class=dropdown><button class="btn dropdown-toggle" data-bs-toggle=dropdown aria-expanded=false>Actions</button>
  <ul class=dropdown-menu>${['Rename', 'Delete'].map(item => `<li><a class=dropdown-item href=# onclick="report('${item}')">${item}</a>`).join('')}</ul></div>`)

const Board = plain(`<div draggable=true ondragstart="event.dataTransfer.setData('text', 'card')" class="card w-25"><div class=card-body>Card</div></div>
  <div class="card w-25 ms-auto p-5" ondragover="event.preventDefault()" ondrop="event.preventDefault(); report(event.dataTransfer.getData('text'))"><div class=card-body>Done</div></div>`)

const sections = ['Billing', 'Shipping'].map(name => `<div class="card m-5 p-3"><h5>${name}</h5><button class="btn w-25" onclick="report('${name}')">Edit</button></div>`)

publish({
  'select': { View: watched(`<select class=form-select aria-label=City>${options}</select>`), call: act('select', 'City', 'Oslo'), want: 'Oslo' },
  'select several': { View: watched(`<select multiple class=form-select aria-label=City>${options}</select>`), call: act('select', 'City', '["Lund", "Turku"]'), want: ['Lund', 'Turku'] },
  'range': { View: input('type=range min=0 max=10 step=0.5'), call: act('set_value', 'Field', '7.5'), want: '7.5' },
  'number': { View: input('type=number value=3'), call: act('set_value', 'Field', '41'), want: '41' },
  'date': { View: input('type=date value=2020-12-31'), call: act('set_value', 'Field', '2027-03-18'), want: '2027-03-18' },
  'date is typed': { View: input('type=date'), call: ['Type', { target: '@field', text: '03/14/2027' }], want: '2027-03-14' },
  'date is read': { View: input('type=date value=2027-03-18'), call: ['Read', { target: '@field' }], says: '2027-03-18' },
  'time': { View: input('type=time'), call: act('set_value', 'Field', '21:45'), want: '21:45' },
  'date and time': { View: input('type=datetime-local'), call: act('set_value', 'Field', '2027-03-18 12:05'), want: '2027-03-18T12:05' },
  'toggle button': { View: watched('<input type=checkbox class=btn-check id=gift><label class=btn for=gift>Gift</label>'), call: act('check', 'Gift'), want: true },
  'box that is not drawn': { View: watched('<label><input type=checkbox hidden> Gift</label>'), call: act('check', 'Gift'), error: 'UNSUPPORTED' },
  'menu': { View: Dropdown, call: act('menu', undefined, 'Actions > Delete'), want: 'Delete' },
  'select from a menu button': { View: Dropdown, call: act('select', 'Actions', 'Rename'), want: 'Rename' },
  'menu misses': { View: Dropdown, call: act('menu', undefined, 'Actions > Print'), error: 'NOT_FOUND', says: 'Rename' },
  'accordion': {
    View: plain('<button class="accordion-button collapsed" data-bs-toggle=collapse data-bs-target=#part aria-expanded=false>Shipping</button><p id=part class=collapse>By rail',
      root => root.addEventListener('show.bs.collapse', () => report(true))),
    call: act('expand', 'Shipping'), want: true,
  },
  'drop': { View: Board, call: drag('Card', 'Done'), want: 'card' },
  'button near a heading': { View: plain(sections.join('')), call: ['Click', { target: 'button "Edit" near "Shipping"' }], want: 'Shipping' },
  'icon button': { View: plain('<div id=trash style="width:24px" onclick="report(1)"><svg width=24 height=24><circle r=9 /></svg></div>'), call: snapshot, says: '[id:"trash"]' },
  'state tags': { View: input('required aria-invalid=true placeholder="Your town"'), call: snapshot, says: '[required] [invalid] [hint:"Your town"]' },
  'read-only field': { View: input('readonly value=Oslo'), call: snapshot, says: '[value:"Oslo"] [readonly]' },
  'sentence': { View: plain('<ul><li>Pay <b>12 euros</b> by <i>Friday</i>.</ul>'), call: snapshot, says: '"Pay 12 euros by Friday."' },
})
