package model

import "reflect"

// Clone returns a copy that shares no memory with the profile.
func (p Profile) Clone() Profile {
	detach(reflect.ValueOf(&p).Elem())
	return p
}

// detach replaces everything that value refers to with a copy.
func detach(value reflect.Value) {
	if value.IsZero() {
		return
	}
	switch value.Kind() {
	case reflect.Struct:
		for i := range value.NumField() {
			detach(value.Field(i))
		}
	case reflect.Pointer:
		value.Set(detached(value.Elem()).Addr())
	case reflect.Interface:
		value.Set(detached(value.Elem()))
	case reflect.Slice:
		items := reflect.MakeSlice(value.Type(), value.Len(), value.Len())
		reflect.Copy(items, value)
		for i := range items.Len() {
			detach(items.Index(i))
		}
		value.Set(items)
	case reflect.Map:
		entries := reflect.MakeMapWithSize(value.Type(), value.Len())
		for key, entry := range value.Seq2() {
			entries.SetMapIndex(key, detached(entry))
		}
		value.Set(entries)
	}
}

func detached(value reflect.Value) reflect.Value {
	clone := reflect.New(value.Type()).Elem()
	clone.Set(value)
	detach(clone)
	return clone
}
