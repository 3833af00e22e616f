package fakenetbox_test

import (
	"fmt"
	"log"
	"net/http/httptest"

	"vlanbench/fakenetbox"
)

func ExampleNew() {
	inventory, err := fakenetbox.Load([]byte(`{"vlans": [{"id": 7, "vid": 20, "name": "voice"}, {"id": 8, "vid": 30, "name": "data"}]}`))
	if err != nil {
		log.Fatal(err)
	}
	server, err := fakenetbox.New(inventory, fakenetbox.Options{})
	if err != nil {
		log.Fatal(err)
	}
	answer := httptest.NewRecorder()
	server.ServeHTTP(answer, httptest.NewRequest("GET", "/api/ipam/vlans/?vid=20&fields=id,name", nil))
	fmt.Println(answer.Body)
	// Output: {"count":1,"next":null,"previous":null,"results":[{"id":7,"name":"voice"}]}
}
