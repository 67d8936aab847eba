package tui

func (m *Model) onPool() bool { return m.form.cursor < len(m.wizard.Pools()) }

func (m *Model) addPool(string) {
	m.wizard.AddPool()
	m.nameNewPool()
}

func (m *Model) copyPool(string) {
	m.wizard.CopyPool(m.form.cursor)
	m.nameNewPool()
}

// nameNewPool leaves the field empty, so that typing replaces the made-up name.
func (m *Model) nameNewPool() {
	m.sync()
	m.form.input = newInput("")
}

func (m *Model) editPool(string) {
	m.wizard.EditPool(m.form.cursor)
	m.sync()
}

func (m *Model) removePool(string) {
	at := m.form.cursor
	name := m.wizard.Pools()[at].Name
	if err := m.wizard.RemovePool(at); err != nil {
		m.object(err.Error())
		return
	}
	m.sync()
	m.form.cursor = min(at, len(m.wizard.Pools())-1)
	m.tell("Removed " + name + ". z takes it back.")
}
