package store

import (
	"bytes"
	standard "encoding/json"
	"errors"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/goccy/go-json/v2"

	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

var awkwardTexts = []string{"", "plain", `"quoted" \ <b>&`, "line\nbreak\x00\x7f", "ünï\u2028😀", "cut \xf0\x9f", string(bytes.Repeat([]byte(`{"a":"ü"}`), 40))}

// fill sets a random part of the exported fields, at every depth.
func fill(v reflect.Value, dice *rand.Rand, depth int) {
	if !v.CanSet() || depth > 9 || depth > 0 && dice.IntN(4) == 0 {
		return
	}
	if v.Type() == reflect.TypeFor[*world.State]() {
		var entries []world.Entry
		fill(reflect.ValueOf(&entries).Elem(), dice, 0)
		v.Set(reflect.ValueOf(world.NewState(entries)))
		return
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString(awkwardTexts[dice.IntN(len(awkwardTexts))])
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int64:
		v.SetInt(dice.Int64() >> dice.IntN(64))
	case reflect.Float64:
		v.SetFloat(dice.NormFloat64() / float64(1+dice.Int64()>>dice.IntN(64)))
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), dice, depth+1)
	case reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i), dice, depth+1)
		}
	case reflect.Slice:
		length := dice.IntN(3)
		v.Set(reflect.MakeSlice(v.Type(), length, length))
		for i := range length {
			fill(v.Index(i), dice, depth+1)
		}
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for range dice.IntN(3) {
			key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
			fill(key, dice, depth+1)
			fill(value, dice, depth+1)
			v.SetMapIndex(key, value)
		}
	default:
	}
}

// The format of a run folder is what encoding/json makes of these types. The faster library must not change it.
func TestTrialsAreEncodedAsTheStandardLibraryWould(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		for _, value := range []any{&trace.Trace{}, &trace.Record{}, &Words{}} {
			fill(reflect.ValueOf(value).Elem(), dice, 0)
			var got, want bytes.Buffer
			encoder := standard.NewEncoder(&want)
			encoder.SetEscapeHTML(false)
			if err := encoder.Encode(value); err != nil {
				t.Fatal(err)
			}
			if err := newEncoder(&got).Encode(value); err != nil || got.String() != want.String() {
				t.Fatalf("%v:\n got %s\nwant %s", err, &got, &want)
			}
		}
	}
}

func TestRecordsAreDecodedAsTheStandardLibraryWould(t *testing.T) {
	dice := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		var record, got, want trace.Record
		fill(reflect.ValueOf(&record).Elem(), dice, 0)
		line, err := standard.Marshal(record)
		if err == nil {
			err = errors.Join(standard.Unmarshal(line, &want), json.Unmarshal(line, &got))
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%v: %s:\n got %+v\nwant %+v", err, line, got, want)
		}
	}
}
