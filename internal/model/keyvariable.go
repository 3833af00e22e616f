package model

import "vlanbench/internal/model/modelname"

// KeyVariable names the environment variable that holds a provider's key unless
// a Spec names another. It is "" for a provider that takes none.
func KeyVariable(name modelname.Provider) string {
	p, _ := providerOf(name)
	return p.keyEnv
}
