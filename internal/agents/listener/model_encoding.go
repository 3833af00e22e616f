package listener

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

// decompress gives r its plain body, of which the limit on size holds too. It answers
// the request itself if it reports false.
func (l *Listener) decompress(w http.ResponseWriter, r *http.Request) bool {
	switch encoding := strings.ToLower(r.Header.Get("Content-Encoding")); encoding {
	case "", "identity":
		return true
	case "gzip", "x-gzip":
	default:
		l.refuse(w, r, http.StatusUnsupportedMediaType, fmt.Sprintf("The listener cannot read the Content-Encoding %q: send gzip, or none.", encoding))
		return false
	}
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(30 * time.Second))
	var plain []byte
	reader, err := gzip.NewReader(r.Body)
	if err == nil {
		plain, err = io.ReadAll(http.MaxBytesReader(w, reader, maxRequestBytes))
	}
	if err != nil {
		status := http.StatusBadRequest
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			status = http.StatusRequestEntityTooLarge
		}
		l.refuse(w, r, status, fmt.Sprintf("The request's body is not gzip of at most %d MiB: %v.", maxRequestBytes>>20, err))
		return false
	}
	r.Body = io.NopCloser(bytes.NewReader(plain))
	return true
}
