package value

import (
	"math"
	"reflect"
	"unsafe"
)

// Invariant: an address that goes with a Type points to a live value of that type. See the package comment.

// class groups the kinds that are hashed, compared and saved alike.
type class uint8

const (
	boolean class = iota
	signed
	unsigned
	floating
	complexNumber
	text
	reference
	function
	composite
)

func classOf(k reflect.Kind) class {
	switch {
	case k == reflect.Bool:
		return boolean
	case k <= reflect.Int64:
		return signed
	case k <= reflect.Uintptr:
		return unsigned
	case k <= reflect.Float64:
		return floating
	case k <= reflect.Complex128:
		return complexNumber
	case k == reflect.String:
		return text
	case k == reflect.Pointer, k == reflect.UnsafePointer, k == reflect.Chan:
		return reference
	case k == reflect.Func:
		return function
	}
	return composite
}

func (t *Type) int(p unsafe.Pointer) int64 {
	shift := 64 - 8*t.size
	return int64(t.uint(p)<<shift) >> shift
}

func (t *Type) uint(p unsafe.Pointer) uint64 {
	switch t.size {
	case 1:
		return uint64(*(*uint8)(p))
	case 2:
		return uint64(*(*uint16)(p))
	case 4:
		return uint64(*(*uint32)(p))
	}
	return *(*uint64)(p)
}

func (t *Type) setUint(p unsafe.Pointer, n uint64) {
	switch t.size {
	case 1:
		*(*uint8)(p) = uint8(n)
	case 2:
		*(*uint16)(p) = uint16(n)
	case 4:
		*(*uint32)(p) = uint32(n)
	default:
		*(*uint64)(p) = n
	}
}

func (t *Type) float(p unsafe.Pointer) float64 {
	if t.size == 4 {
		return float64(*(*float32)(p))
	}
	return *(*float64)(p)
}

// bits returns a boolean or a real number as 64 bits that are the same on every
// platform. Processors disagree about the bits of a NaN.
func (t *Type) bits(p unsafe.Pointer) uint64 {
	switch t.class {
	case signed:
		return uint64(t.int(p))
	case floating:
		if f := t.float(p); !math.IsNaN(f) {
			return math.Float64bits(f)
		}
		return 0x7ff8 << 48
	}
	return t.uint(p)
}

// held returns the type of what an interface holds and the address of a shallow copy, or nil.
func (t *Type) held(p unsafe.Pointer) (*Type, unsafe.Pointer) {
	if v := t.at(p).Elem(); v.IsValid() {
		return unpack(v)
	}
	return nil, nil
}

// isNil reports whether a slice, a map, an interface, a function or a reference is nil.
// Each of those begins with a pointer that says so.
func (t *Type) isNil(p unsafe.Pointer) bool { return *(*unsafe.Pointer)(p) == nil }

// address returns what a reference refers to, as a number.
func (t *Type) address(p unsafe.Pointer) uintptr { return t.at(p).Pointer() }
