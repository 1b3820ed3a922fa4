// What the galleries share. A case has a widget, one call, and the state that the widget must then hold.
import { useState } from 'react'
import { flushSync } from 'react-dom'
import { createRoot } from 'react-dom/client'

export const cities = ['Bergen', 'Lund', 'Lundby', 'Oslo', 'Tartu', 'Turku']
export const numbered = (word, count) => Array.from({ length: count }, (_, at) => `${word} ${at + 1}`)

export const act = (action, target, value) => ['Act', { action, target, value }]
export const drag = (from_target, target, drop) => ['Move', { drag: true, from_target, target, drop }]

/** Keeps the state for the test, and shows it as an app would show some result. */
export function report(state) {
  window.state = state
  document.querySelector('output').textContent = `Holds ${JSON.stringify(state)?.replace(/\W/g, '_')}`
}

/** Like `useState`, for the one state that the test reads. */
export function useReported(initial) {
  const [state, setState] = useState(initial)
  report(state)
  return [state, setState]
}

/** Matches for a query, as late as a server would give them. */
export const search = query => new Promise(resolve => {
  const matches = cities.filter(city => query && city.toLowerCase().includes(query.toLowerCase()))
  setTimeout(resolve, 600, matches)
})

/** A view made without React. */
export const plain = (html, start) => () => (
  <div ref={root => { if (root) { root.innerHTML = html; start?.(root) } }} />
)

const openPopups = () => [...document.querySelectorAll('[role=listbox], [role=menu], [role=dialog], .dropdown-menu')]
  .filter(popup => popup.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && popup.offsetHeight > 0)
  .length

export function publish(cases, Around = ({ children }) => children) {
  window.cases = Object.entries(cases).map(([name, { call, ...expected }]) => ({ name, call, ...expected, View: undefined }))
  window.report = report
  window.show = names => {
    const views = names.map(name => [name, cases[name].View]).map(([name, View]) => <View key={name} />)
    flushSync(() => createRoot(document.getElementById('root')).render(<Around>{views}</Around>))
    const atStart = openPopups()
    // A list may still be fading out.
    window.closesAll = async () => {
      for (let frames = 120; frames > 0 && openPopups() > atStart; frames--) await new Promise(requestAnimationFrame)
      return openPopups() <= atStart
    }
  }
}
