package defaults

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
)

// flagText spells a field's value as its flag would take it; false if the value has the wrong shape.
func flagText(field *catalog.Field, value any) (string, bool) {
	entries, isMap := value.(Tree)
	items, isList := value.([]any)
	switch field.Type {
	case catalog.Struct:
		return "", false
	case catalog.Free:
		return depict(value), true
	case catalog.Objects:
		if field.Flag == flagTaints && isList {
			return taintsText(items)
		}
		return depict(value), isList
	case catalog.StringMap, catalog.BoolMap:
		pairs := joinPairs(mapValues(entries, depict), pairSeparator(field.Flag))
		return strings.Join(pairs, ","), isMap && allScalars(slices.Collect(maps.Values(entries)))
	case catalog.Strings:
		if isList {
			return strings.Join(mapItems(items, depict), ","), allScalars(items)
		}
	}
	return depict(value), !isMap && !isList
}

func taintsText(items []any) (string, bool) {
	texts := make([]string, len(items))
	for i, item := range items {
		parts, ok := item.(Tree)
		if !ok {
			return "", false
		}
		value := depict(parts["value"])
		texts[i] = depict(parts["key"]) + when(value != "", "="+value) + ":" + depict(parts["effect"])
	}
	return strings.Join(texts, ","), true
}

// quantityAsNumber turns 500m into 0.5 and 2k into 2000, and leaves other text alone.
func quantityAsNumber(text string) string {
	for suffix, exponent := range map[string]string{"m": "e-3", "k": "e3"} {
		if digits, ok := strings.CutSuffix(text, suffix); ok {
			if value, err := strconv.ParseFloat(digits+exponent, 64); err == nil {
				return strconv.FormatFloat(value, 'f', -1, 64)
			}
		}
	}
	return text
}

// depict gives a scalar's text, and anything else as compact JSON.
func depict(value any) string {
	switch value.(type) {
	case nil:
		return ""
	case Tree, []any:
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		if encoder.Encode(value) == nil {
			return strings.TrimSpace(text.String())
		}
	}
	return fmt.Sprint(value)
}

func allScalars(values []any) bool {
	return !slices.ContainsFunc(values, func(value any) bool {
		_, isMap := value.(Tree)
		_, isList := value.([]any)
		return isMap || isList
	})
}

// joinPairs lists a map's entries, sorted by key.
func joinPairs(entries map[string]string, separator string) []string {
	return mapItems(slices.Sorted(maps.Keys(entries)), func(key string) string { return key + separator + entries[key] })
}

func mapValues[To any](entries Tree, convert func(any) To) map[string]To {
	converted := make(map[string]To, len(entries))
	for key, entry := range entries {
		converted[key] = convert(entry)
	}
	return converted
}
