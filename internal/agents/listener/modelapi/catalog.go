package modelapi

import (
	"encoding/json"
	"net/http"
)

const ollamaDetails = `{"parent_model":"","format":"gguf","family":"bench","families":["bench"],"parameter_size":"","quantization_level":""}`

// RouteCatalog serves the requests with which a platform tests its credentials and
// fills its menu of models. They need no trial. Any name is accepted in a call,
// since the run picks the model.
func RouteCatalog(mux *http.ServeMux) {
	list := `{"object":"list","data":[` + modelEntry(`"bench"`) + `],"has_more":false,"first_id":"bench","last_id":"bench"}`
	for pattern, body := range map[string]string{
		"GET /v1/models":        list,
		"GET /openai/models":    list,
		"GET /openai/v1/models": list,
		"GET /api/tags": `{"models":[{"name":"bench:latest","model":"bench:latest","modified_at":"1970-01-01T00:00:00Z",` +
			`"size":0,"digest":"0000000000000000000000000000000000000000000000000000000000000000","details":` + ollamaDetails + `}]}`,
		"POST /api/show": `{"modelfile":"","parameters":"","template":"","modified_at":"1970-01-01T00:00:00Z","details":` + ollamaDetails +
			`,"model_info":{"general.architecture":"bench"},"capabilities":["completion","tools","thinking"]}`,
		"GET /api/ps":      `{"models":[]}`,
		"GET /api/version": `{"version":"0.24.0"}`,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, http.StatusOK, json.RawMessage(body)) })
	}
	mux.HandleFunc("GET /v1/models/{id...}", func(w http.ResponseWriter, r *http.Request) {
		id, _ := json.Marshal(r.PathValue("id")) // A string always encodes.
		writeJSON(w, http.StatusOK, json.RawMessage(modelEntry(string(id))))
	})
}

// modelEntry has the fields of both OpenAI's model and Anthropic's. id is JSON.
func modelEntry(id string) string {
	return `{"id":` + id + `,"object":"model","created":0,"owned_by":"vlanbench","type":"model","display_name":` + id +
		`,"created_at":"1970-01-01T00:00:00Z"}`
}

// UnservedOllamaPaths lie under /api/, as NetBox does, and must not be judged as writes to it.
func UnservedOllamaPaths() []string {
	return []string{"/api/chat", "/api/show", "/api/generate", "/api/embed", "/api/embeddings", "/api/pull", "/api/create"}
}
