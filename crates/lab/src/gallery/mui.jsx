import * as M from '@mui/material'
import { DatePicker, LocalizationProvider, TimeField } from '@mui/x-date-pickers'
import { AdapterDayjs } from '@mui/x-date-pickers/AdapterDayjs'
import { useState } from 'react'
import { act, cities, numbered, publish, report, search, useReported } from './case'

const select = (initial, options = cities) => function View() {
  const [value, set] = useReported(initial)
  return <M.TextField select label="City" sx={{ width: 300 }} value={value} onChange={event => set(event.target.value)}
    slotProps={{ select: { multiple: Array.isArray(initial) } }}>
    {options.map(city => <M.MenuItem key={city} value={city}>{city}</M.MenuItem>)}
  </M.TextField>
}

const autocomplete = (initial, options = cities) => function View() {
  const [value, set] = useReported(initial)
  return <M.Autocomplete multiple={Array.isArray(initial)} options={options} value={value} sx={{ width: 400 }}
    onChange={(_, chosen) => set(chosen)} renderInput={props => <M.TextField {...props} label="City" />} />
}

function RemoteAutocomplete() {
  const [options, setOptions] = useState([])
  return <M.Autocomplete options={options} filterOptions={all => all} sx={{ width: 300 }}
    onInputChange={(_, query) => search(query).then(setOptions)} onChange={(_, chosen) => report(chosen)}
    renderInput={props => <M.TextField {...props} label="City" />} />
}

const slider = props => function View() {
  const [value, set] = useReported(20)
  return <M.Slider aria-label="Volume" sx={{ width: 300, m: 4 }} value={value} onChange={(_, to) => set(to)} {...props} />
}

const toggle = (Control, initial) => function View() {
  const [checked, set] = useReported(initial)
  return <M.FormControlLabel label="Gift" control={<Control checked={checked} onChange={(_, to) => set(to)} />} />
}

function MenuButton() {
  const [anchor, setAnchor] = useState(null)
  return <>
    <M.Button aria-haspopup="true" aria-expanded={anchor ? 'true' : undefined} onClick={event => setAnchor(event.currentTarget)}>Account</M.Button>
    <M.Menu anchorEl={anchor} open={!!anchor} onClose={() => setAnchor(null)}>
      {['Profile', 'Billing'].map(item => <M.MenuItem key={item} onClick={() => { report(item); setAnchor(null) }}>{item}</M.MenuItem>)}
    </M.Menu>
  </>
}

function Tabs() {
  const [value, set] = useReported('Bergen')
  return <M.Tabs aria-label="City" value={value} onChange={(_, to) => set(to)}>
    {cities.map(city => <M.Tab key={city} value={city} label={city} />)}
  </M.Tabs>
}

publish({
  'select': { View: select('Bergen'), call: act('select', 'City', 'Oslo'), want: 'Oslo' },
  'select far down': { View: select('', numbered('Town', 200)), call: act('select', 'combo box', 'Town 170'), want: 'Town 170' },
  'select several': { View: select(['Bergen']), call: act('select', 'combo box', '["Lund", "Oslo"]'), want: ['Lund', 'Oslo'] },
  'select misses': { View: select('Bergen'), call: act('select', 'combo box', 'Paris'), want: 'Bergen', error: 'NOT_FOUND', says: 'Tartu' },
  'select shows its value': { View: select('Tartu'), call: ['Snapshot', { use_dom: true }], want: 'Tartu', says: '[value:"Tartu"]' },
  'autocomplete': { View: autocomplete('Bergen'), call: act('select', 'combo box "City"', 'Lund'), want: 'Lund' },
  'autocomplete several': { View: autocomplete([]), call: act('select', 'combo box "City"', '["Lund", "Oslo"]'), want: ['Lund', 'Oslo'] },
  'autocomplete misses': { View: autocomplete('Bergen'), call: act('select', 'combo box "City"', 'Paris'), want: 'Bergen', error: 'NOT_FOUND', says: 'Tartu' },
  'autocomplete from a server': { View: RemoteAutocomplete, call: act('select', 'combo box "City"', 'Lund'), want: 'Lund' },
  'slider': { View: slider(), call: act('set_value', 'slider "Volume"', '73'), want: 73 },
  'slider with a unit': { View: slider({ step: 5, getAriaValueText: value => `${value} dB` }), call: act('set_value', 'slider', '85'), want: 85 },
  'check box': { View: toggle(M.Checkbox, false), call: act('check', 'Gift'), want: true },
  'switch': { View: toggle(M.Switch, true), call: act('uncheck', 'Gift'), want: false },
  'radio group': {
    View: () => <M.RadioGroup aria-label="City" onChange={(_, to) => report(to)}>
      {cities.map(city => <M.FormControlLabel key={city} value={city} label={city} control={<M.Radio />} />)}
    </M.RadioGroup>,
    call: act('select', 'City', 'Tartu'), want: 'Tartu',
  },
  'rating': { View: () => <M.Rating name="stars" onChange={(_, to) => report(to)} />, call: act('check', '4 Stars'), want: 4 },
  'accordion': {
    View: () => <M.Accordion onChange={(_, open) => report(open)}><M.AccordionSummary>Shipping</M.AccordionSummary><M.AccordionDetails>By rail</M.AccordionDetails></M.Accordion>,
    call: act('expand', 'Shipping'), want: true,
  },
  'menu': { View: MenuButton, call: act('menu', undefined, 'Account > Billing'), want: 'Billing' },
  'menu misses': { View: MenuButton, call: act('menu', undefined, 'Account > Bills'), error: 'NOT_FOUND', says: 'Billing' },
  'tabs': { View: Tabs, call: act('select', 'tab "City"', 'Oslo'), want: 'Oslo' },
  'date': {
    View: () => <DatePicker label="Due" onChange={date => report(date?.format('YYYY-MM-DD'))} />,
    call: act('set_value', 'Due', '2027-03-18'), want: '2027-03-18',
  },
  'time': {
    View: () => <TimeField label="Start" onChange={time => report(time?.format('HH:mm'))} />,
    call: act('set_value', 'Start', '14:35'), want: '14:35',
  },
}, ({ children }) => <LocalizationProvider dateAdapter={AdapterDayjs}>{children}</LocalizationProvider>)
